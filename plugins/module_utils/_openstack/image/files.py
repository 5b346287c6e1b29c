# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The file that holds an image's data."""

from __future__ import annotations

from ..._engine.errors import InvalidInput
from ..._engine.polling import Deadline
from ..api.files import FileBody

USUAL_ALGORITHM = "sha512"


class ImageFile(FileBody):
    """Once it has been sent, its digest in the usual algorithm costs nothing more."""

    def __init__(self, filename: str, deadline: Deadline) -> None:
        super().__init__(filename, deadline, USUAL_ALGORITHM)
        if not len(self):
            raise InvalidInput(f"filename: {self.path} is empty.")
