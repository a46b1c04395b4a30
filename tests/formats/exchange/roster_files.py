"""Small workbooks and army lists. An archive is given as the text of each of its entries."""

import io
import zipfile


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in entries.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return buffer.getvalue()


def xlsx(sheets, columns="ABCD", first_row=1):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    files = {}
    listed = ""
    linked = ""
    for number, (name, rows) in enumerate(sheets.items(), 1):
        data = "".join(
            f'<row r="{y}">{"".join(cell(f"{x}{y}", v) for x, v in zip(columns, row, strict=False))}</row>'
            for y, row in enumerate(rows, first_row)
        )
        files[f"xl/worksheets/{number}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
        listed += f'<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>'
        linked += (
            f'<Relationship Id="r{number}" Type="{relations}/worksheet" Target="worksheets/{number}.xml"/>'
        )
    root = f'<Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/>'
    return files | {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{linked}</Relationships>",
    }


def ods(sheets):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{tables}</office:document-content>",
    }


def pick(name, kind, number=1, *inner, **more):
    return {"name": name, "type": kind, "number": number, "selections": list(inner), **more}


def points(value):
    return [{"name": "pts", "value": value}]


PIKES = pick(
    "Pikes",
    "unit",
    1,
    pick("Captain", "model", 1, pick("Sword", "upgrade", costs=points(5))),
    pick("Ranks", "upgrade", 1, pick("Pikeman", "model", 4, costs=points(40))),
    categories=[{"name": "Infantry"}],
)
ALLIES = {"selections": [pick("War wagon", "model", categories=[{"name": "Vehicle"}]), pick("Hero", "unit")]}
ARMY = {
    "name": "Mine",
    "forces": [{"selections": [PIKES, pick("Game size", "upgrade"), PIKES], "forces": [ALLIES]}],
}


def xml(tag, node):
    attributes = " ".join(f'{key}="{value}"' for key, value in node.items() if not isinstance(value, list))
    lists = (
        f"<{key}>{''.join(xml(key.replace('ies', 'ys')[:-1], one) for one in value)}</{key}>"
        for key, value in node.items()
        if isinstance(value, list)
    )
    return f"<{tag} {attributes}>{''.join(lists)}</{tag}>"


ROS = xml("roster", ARMY | {"xmlns": "http://www.battlescribe.net/schema/rosterSchema"})
