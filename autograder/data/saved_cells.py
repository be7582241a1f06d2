"""A notebook's cells as they were saved: text, code, pictures, and the receipts that its checks left."""

import json
from dataclasses import dataclass, field
from typing import Any

RECEIPT_TYPE = "application/vnd.rnnlab.receipt+json"
QUESTIONS = "grading_tests/questions.json"  # in the kit


@dataclass
class SavedCell:
    source: str
    is_code: bool = False
    names: tuple[str, ...] = ()  # its id and nbgrader's, where they have been kept
    pictures: dict[str, str] = field(default_factory=dict)  # data URLs, by the name of the attachment or output
    receipts: list[bytes] = field(default_factory=list)


def saved_cells(notebook: dict[str, Any]) -> list[SavedCell]:
    """Of a notebook of format 4. Raises LookupError, TypeError or AttributeError if it is none."""
    return list(map(_cell, notebook["cells"]))


def _joined(text: str | list[str]) -> str:
    """A notebook stores a text whole, or as its lines."""
    return text if isinstance(text, str) else "".join(text)


def _cell(stored: dict[str, Any]) -> SavedCell:
    metadata = stored.get("metadata") or {}
    names = stored.get("id"), metadata.get("id"), (metadata.get("nbgrader") or {}).get("grade_id")
    cell = SavedCell(_joined(stored["source"]), stored["cell_type"] == "code", tuple(map(str, filter(None, names))))
    shown = {f"output {at}": each.get("data") or {} for at, each in enumerate(stored.get("outputs") or [], 1)}
    for name, forms in ((stored.get("attachments") or {}) | shown).items():
        if kind := min((kind for kind in forms if kind.startswith("image/")), default=None):
            cell.pictures[name] = f"data:{kind};base64,{''.join(_joined(forms[kind]).split())}"
        if RECEIPT_TYPE in forms:
            cell.receipts.append(json.dumps(forms[RECEIPT_TYPE]).encode())
    return cell
