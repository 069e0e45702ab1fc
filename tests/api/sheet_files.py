"""Build minimal workbooks from rows of Python values."""

import io
from datetime import date
from xml.sax.saxutils import escape
from zipfile import ZipFile

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def build_zip(members):
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def build_xlsx(worksheets):
    def format_cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    members, sheets, links = {}, "", ""
    for number, (title, rows) in enumerate(worksheets.items(), 1):
        body = "".join(f"<row>{''.join(map(format_cell, row))}</row>" for row in rows)
        target = f"worksheets/sheet{number}.xml"
        members[f"xl/{target}"] = (
            f'<worksheet xmlns="{_MAIN}"><sheetData>{body}</sheetData></worksheet>'
        )
        sheets += f'<sheet name="{title}" sheetId="{number}" r:id="r{number}"/>'
        links += (
            f'<Relationship Id="r{number}" Type="{_RELATIONSHIPS}/worksheet" Target="{target}"/>'
        )
    root = f'<Relationship Id="r" Type="{_RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>'
    return build_zip(
        members
        | {
            "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}">{root}</Relationships>',
            "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONSHIPS}">'
            f"<sheets>{sheets}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_PACKAGE}">{links}'
            "</Relationships>",
        }
    )


def build_ods(worksheets):
    def format_cell(value):
        kind = (
            "string" if isinstance(value, str) else "date" if isinstance(value, date) else "float"
        )
        attribute = {"string": "string-value", "date": "date-value", "float": "value"}[kind]
        return (
            f'<table:table-cell office:value-type="{kind}" '
            f'office:{attribute}="{escape(str(value))}"></table:table-cell>'
        )

    tables = "".join(
        f'<table:table table:name="{title}">'
        + "".join(
            f"<table:table-row>{''.join(map(format_cell, row))}</table:table-row>" for row in rows
        )
        + "</table:table>"
        for title, rows in worksheets.items()
    )
    return build_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_ODF}:manifest:1.0"/>',
            "content.xml": f'<office:document-content xmlns:office="{_ODF}:office:1.0" '
            f'xmlns:table="{_ODF}:table:1.0"><office:body><office:spreadsheet>{tables}'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
