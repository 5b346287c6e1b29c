# shellcheck shell=dash
# The guest's only program. It takes a lease, runs the user data from its config drive, and asks no metadata service.
/busybox mkdir -p /bin /dev /proc /sys /config /www /var/log /var/run /etc/acpi/PWRF
/busybox --install -s /bin
export PATH=/bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys

for module in /*.ko; do
    case $module in
    # A switch in user space does not finish checksums.
    *virtio_net*) insmod "$module" csum=0 gso=0 ;;
    *) insmod "$module" ;;
    esac
done

printf '#!/bin/sh\npoweroff -f\n' >/etc/acpi/PWRF/00000080
cat >/lease <<'END'
#!/bin/sh
[ "$1" = bound ] || exit 0
ip link set eth0 mtu "$mtu"
ip address add "$ip/$mask" dev eth0
ip route add default via "$router"
echo "$ip" >/www/lease
END
chmod +x /lease /etc/acpi/PWRF/00000080
acpid

cat /proc/sys/kernel/random/boot_id >/www/boot
ip link set lo up
if ip link set eth0 up; then
    until udhcpc -i eth0 -s /lease -O mtu -T 1 -n -q; do :; done
fi
if mount -t iso9660 -o ro /dev/sr0 /config; then
    sh /config/openstack/latest/user_data &
fi
echo "guest: up with $(cat /www/lease)"
while :; do sleep 3600; done
