# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Gathers a backup's images beside Glance's own, and swaps them in once nothing uses the store.

Until then the running cloud would remove the data of an image that it knows as deleted.
"""

from __future__ import annotations

import os
import platform
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._backup import layout

Images = Mapping[str, Mapping[str, Any]]


class Store:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        # Controllers may share the directory.
        self.incoming, self.aside = directory / f".incoming-{platform.node()}", directory / ".aside"

    def names(self) -> list[str]:
        """Of the images whose data is here, in use or not."""
        return sorted({file.name for place in (self.directory, self.aside) for file in self._files(place)})

    def find(self, name: str, image: Mapping[str, Any]) -> Path | None:
        files = (place / name for place in (self.incoming, self.directory, self.aside))
        return next((file for file in files if layout.has_content(file, image["size"], image["sha512"])), None)

    def gather(self, found: Mapping[str, Path], user: int, group: int) -> None:
        self.incoming.mkdir(mode=0o700, exist_ok=True)
        os.chown(self.incoming, user, group)  # a file that is sent gets the owner of its directory
        for file in (file for file in self._files(self.incoming) if found.get(file.name) != file):
            file.unlink()
        for name, file in found.items():
            if file.parent != self.incoming:
                os.link(file, self.incoming / name)

    def strangers(self, images: Images) -> list[Path]:
        return [file for file in self._files(self.directory) if file.name not in images]

    def swap(self, images: Images) -> None:
        """The restored cloud could take the data of a later upload for garbage, so that is set aside."""
        self.aside.mkdir(mode=0o700, exist_ok=True)
        for file in self.strangers(images):
            with suppress(FileNotFoundError):  # another controller has moved it
                file.rename(self.aside / file.name)
        for file in self._files(self.incoming):
            file.replace(self.directory / file.name)
            (self.aside / file.name).unlink(missing_ok=True)
        layout.flush(self.directory)
        # Renaming a link over another link to the same data leaves both.
        shutil.rmtree(self.incoming, ignore_errors=True)

    @staticmethod
    def _files(directory: Path) -> list[Path]:
        return sorted(file for file in directory.glob("*") if file.is_file() and layout.FILE_NAME.fullmatch(file.name))
