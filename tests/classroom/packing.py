"""Other forms in which work is handed in."""

import io
import json
import struct
import tarfile

from tests.classroom.samples import zipped


def patched(archive, offset, layout, value):
    """The zip with one field of its first entry changed in the central directory."""
    data = bytearray(archive)
    struct.pack_into(layout, data, archive.index(b"PK\1\2") + offset, value)
    return bytes(data)


def tarred(files, packing="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{packing}") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]})


def docx(text):
    """Word cuts a line into runs wherever it likes."""
    runs = (f"<w:p><w:r><w:t>{line[:6]}</w:t></w:r><w:r><w:t>{line[6:]}</w:t></w:r></w:p>" for line in text.split("\n"))
    return zipped({"word/document.xml": f"<w:document>{''.join(runs)}</w:document>"})
