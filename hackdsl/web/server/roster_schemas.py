"""The roster editor's request and response schemas."""

from pydantic import BaseModel, Field

from hackdsl.web.server.schemas import Body, Count, RulesText, Setup, Text


class RosterRow(Body):
    name: str
    cells: dict[str, str]


class Upload(Body):
    name: Text = Field(description="Its suffix gives the format.")
    base64: str


class RosterInput(Setup):
    roster: Text
    rows: list[RosterRow] = Field([], description="The rows so far. They may be incomplete.")
    pasted: RulesText | None = Field(None, description="Cells copied from a spreadsheet.")
    row_index: Count = Field(0, description="The row of the cell that they are pasted in.")
    column_index: Count = Field(0, description="Its column. Column 0 holds the names.")
    file: Upload | None = Field(None, description="A CSV file, workbook or JSON array instead.")
    is_bestiary: bool = Field(False, description="Whether to list the file's rows to pick from.")


class RosterRows(BaseModel):
    rows: list[RosterRow]
    bestiary: list[RosterRow] | None = Field(description="If asked for, or if the file is long.")
    notes: list[str] = Field(description="The columns and remarks that were not used.")
