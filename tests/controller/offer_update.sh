#!/bin/sh
# Offers this host a package that it has installed under a higher version, in a repository of its own.
set -eu
package=$1
mkdir -p /srv/updates
cd /srv/updates
rm -rf tree
set -- /srv/debs/"$package"_*.deb
if [ -e "$1" ]; then
    dpkg-deb --raw-extract "$1" tree
else
    # One of the base system, which the hosts' repository lacks.
    mkdir -p tree/DEBIAN
    dpkg --listfiles "$package" | tar --create --no-recursion --ignore-failed-read --files-from - | tar --extract --directory tree
    dpkg --status "$package" | grep -v '^Status:' >tree/DEBIAN/control
fi
sed -i "s/^Version:.*/Version: $(dpkg-query --show --showformat="\${Version}" "$package")+1/" tree/DEBIAN/control
dpkg-deb -Znone --build tree update.deb
{
    dpkg-deb --field update.deb
    echo "Filename: ./update.deb"
    echo "Size: $(stat --format=%s update.deb)"
    echo "SHA256: $(sha256sum <update.deb | cut -d ' ' -f 1)"
} >Packages
echo 'deb [trusted=yes] file:/srv/updates ./' >/etc/apt/sources.list.d/updates.list
