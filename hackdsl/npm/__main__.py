"""Write the Pyodide runtime next to `index.js`. `npm pack` runs this first."""

import sys
from pathlib import Path

from hackdsl import HackdslError
from hackdsl.site.runtime import Runtime, write_directory

try:
    write_directory(Path(__file__).with_name("runtime"), Runtime().build_files())
except HackdslError as error:
    sys.exit(str(error))
