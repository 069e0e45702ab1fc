"""Record what LibreOffice Calc saves and copies for one party, into this directory.

Run it with a Python that has LibreOffice's `uno` module. The tests need only the recorded files.
"""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale

OUTPUT_DIRECTORY = Path(__file__).resolve().parent
ROWS = [
    ["Player", "Name", "Notes", "HP", "AC", "To Hit", "Damage"],
    ["Al", "Zoë", "Owes 1,000 gp;\nhates rats", "=6*2", "15", "5", "1d6+2"],
    ["Bo", 'Brann "the Axe" O\'Dell', "", "1200", "13", "-1", "7 (2d6)"],
]
NUMBER_FORMATS = {"D2:D3": "#,##0", "F2:F3": "+0;-0"}
CSV_FILTER = "Text - txt - csv (StarCalc)"
# A CSV option string is: delimiter, quote, character set, first row, formats, language, quote all.
EXPORTS = {
    "utf-8.csv": (CSV_FILTER, "44,34,76,1,,0,false"),
    "windows-1252-semicolons.csv": (CSV_FILTER, "59,34,1,1,,0,true"),
    "utf-16-tabs.csv": (CSV_FILTER, "9,34,65535,1,,0,false"),
    "workbook.xlsx": ("Calc MS Excel 2007 XML", ""),
    "workbook.ods": ("calc8", ""),
}


def to_properties(**values):
    return [PropertyValue(Name=name, Value=value) for name, value in values.items()]


def connect(connection):
    context = uno.getComponentContext()
    resolver = context.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(240):
        try:
            manager = resolver.resolve(f"uno:{connection};StarOffice.ServiceManager")
            return manager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.5)
    raise TimeoutError(f"LibreOffice did not accept connection={connection!r}")


def record_party(desktop):
    document = desktop.loadComponentFromURL(
        "private:factory/scalc", "_blank", 0, to_properties(Hidden=True)
    )
    sheet, controller = document.Sheets.getByIndex(0), document.CurrentController
    cells = sheet.getCellRangeByName("A1:G3")
    cells.setFormulaArray(ROWS)
    sheet.getCellRangeByName("C2").String = ROWS[1][2]
    for name, code in NUMBER_FORMATS.items():
        formats, locale = document.NumberFormats, Locale("en", "US", "")
        key = formats.queryKey(code, locale, False)
        sheet.getCellRangeByName(name).NumberFormat = (
            key if key >= 0 else formats.addNew(code, locale)
        )
    for name, (filter_name, options) in EXPORTS.items():
        properties = to_properties(FilterName=filter_name, FilterOptions=options)
        document.storeToURL((OUTPUT_DIRECTORY / name).as_uri(), properties)
    controller.select(cells)
    clipboard = controller.getTransferable()
    for flavour in clipboard.getTransferDataFlavors():
        if flavour.MimeType == "text/plain;charset=utf-16":
            text = clipboard.getTransferData(flavour)
            (OUTPUT_DIRECTORY / "clipboard.txt").write_bytes(text.encode())
        elif flavour.MimeType == "text/html":
            markup = clipboard.getTransferData(flavour).value
            (OUTPUT_DIRECTORY / "clipboard.html").write_bytes(markup.rstrip(b"\0"))
    document.close(True)


if __name__ == "__main__":
    pipe = f"pipe,name=record{os.getpid()};urp"
    with TemporaryDirectory() as profile:
        options = ["--headless", f"--accept={pipe}", f"-env:UserInstallation=file://{profile}"]
        with subprocess.Popen(["soffice", *options]):
            office = connect(pipe)
            try:
                record_party(office)
            finally:
                office.terminate()
