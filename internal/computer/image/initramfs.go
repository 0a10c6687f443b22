package image

// modules are those that a machine needs, each after the ones that it depends on.
var modules = []string{
	"virtio", "virtio_ring", "virtio_mmio", "virtio_blk", "virtio_console",
	"vsock", "vmw_vsock_virtio_transport_common", "vmw_vsock_virtio_transport",
}
