# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a look at a cloud finds: what it offers, and what the collection would refuse there."""

from __future__ import annotations

from collections.abc import Callable

from .errors import Failure, NotInCatalog, NotOffered, ServiceError

OFFERED, REFUSED, FAILED = "offered", "refused", "failed"
RETURNS = (
    "Each with its C(type), such as C(service), C(kind) or C(option), its C(name), its C(state) and a C(detail). "
    "The state is C(offered), C(refused), or C(failed) where the cloud gave no usable answer."
)

Finding = dict[str, str]

_LASTING = (401, 403, 404)


def finding(subject_type: str, name: str, state: str = OFFERED, detail: str = "") -> Finding:
    return {"type": subject_type, "name": name, "state": state, "detail": detail}


def probed(subject_type: str, name: str, read: Callable[[], object]) -> Finding:
    """Whether something can be read. Text that `read` returns is the detail."""
    try:
        answer = read()
    except Failure as error:
        is_missing = isinstance(error, (NotOffered, NotInCatalog))
        is_lasting = is_missing or (isinstance(error, ServiceError) and error.status in _LASTING)
        return finding(subject_type, name, REFUSED if is_lasting else FAILED, str(error))
    return finding(subject_type, name, OFFERED, answer if isinstance(answer, str) else "")
