"""Small files in each format, built in memory, and loading them."""

import io

from causal_cartographer.documents.inputs import FileOptions, Problem, Upload
from causal_cartographer.documents.loading import load_documents


def load(name, data, **options):
    """The documents and the problems of one file."""
    upload = Upload(name, data.encode() if isinstance(data, str) else data)
    found = list(load_documents(upload, FileOptions(**options)))
    return (
        [each for each in found if not isinstance(each, Problem)],
        [each for each in found if isinstance(each, Problem)],
    )


def documents(name, data, **options):
    found, problems = load(name, data, **options)
    assert problems == []
    return found


def refusal(name, data, **options):
    found, (problem,) = load(name, data, **options)
    assert found == []
    return str(problem)


def pdf(*pages):
    """A page is a list of lines from the top: a text, (text, size), or None for a gap."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>",
        font,
    ]
    for lines in pages:
        drawn, y = [], 760
        for line in lines:
            text, size = line if isinstance(line, tuple) else (line, 10)
            y -= 1.3 * size
            drawn += [f"BT /F {size} Tf 50 {y} Td ({text}) Tj ET"] if text else []
        content, resources = "\n".join(drawn), "/Resources << /Font << /F 3 0 R >> >>"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode()


def xlsx(**sheets):
    import openpyxl

    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def saved(office_file):
    office_file.save(stream := io.BytesIO())
    return stream.getvalue()
