"""The one script that the Streamlit host makes of web/."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from hosts.streamlit.linking import linked

WEB = Path(__file__).parent.parent / "web"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_linked_modules_keep_their_scopes_and_run_once(tmp_path):
    modules = {
        "in/count.js": "const own = [];\nexport function count() { return own.push(0); }\n",
        "in/first.js": 'import { count } from "./count.js";\nconst own = count();\n'
        "export const FIRST = own;\nexport async function later() {}\nexport class Kind {}\n",
        "entry.js": 'import {\n  FIRST,\n  Kind,\n} from "./in/first.js";\n'
        'import * as all from "./in/count.js";\n'
        "console.log(JSON.stringify([FIRST, Kind.name, all.count(), typeof own]));\n",
    }
    (tmp_path / "in").mkdir()
    for name, text in modules.items():
        (tmp_path / name).write_text(text)
    script = linked(tmp_path / "entry.js")
    ran = subprocess.run(
        ["node", "--input-type=module"], input=script, text=True, stdout=subprocess.PIPE
    )
    assert json.loads(ran.stdout) == [1, "Kind", 2, "undefined"]


def test_every_import_and_export_of_the_board_is_of_a_form_that_is_linked():
    left = re.findall(r"^(?:import|export) .{14}", linked(WEB / "mount.js"), re.MULTILINE)
    assert left == ["export { isEmbed, lib", "export async function"]
