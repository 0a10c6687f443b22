#!/busybox sh
# The machine's first process. When it ends, the kernel panics and the machine stops.
set -e
for module in /*.ko; do /busybox insmod "$module"; done
/busybox mount -t devtmpfs dev /dev
/busybox mount -t ext4 -o noatime,discard,noinit_itable /dev/vda /root
/busybox mount --move /dev /root/dev
/busybox mount -t tmpfs -o mode=755 run /root/run
: >/root/run/dogged
/busybox mount --bind /program /root/run/dogged
# The shell stays, to reap orphans.
exec /busybox switch_root /root /bin/sh -c '/run/dogged "$@"; exit 1' init "$@"
