# A hook of mmdebstrap: leaves the kernel, its $BOOT_MODULES and busybox in /tmp/boot of the root $1.
set -eu
export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG"
cd "$1/tmp"
mkdir boot parts
kernel=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/^ *Depends: //p')
apt-get -qq -o APT::Sandbox::User=root download "$kernel" busybox-static
for package in ./*.deb; do dpkg-deb -x "$package" parts; done
mv parts/boot/vmlinuz-* boot/vmlinuz
for file in busybox $(printf '%s.ko ' $BOOT_MODULES); do
	mv "$(find parts -type f -name "$file" ! -path '*/share/*')" boot/
done
rm -r parts ./*.deb
