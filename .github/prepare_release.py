"""Checks that the versions agree, and writes the files that name the repository into a folder."""

import argparse
import json
import sys
import tomllib
from pathlib import Path

README = "crates/python/README.md"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("repository", help="OWNER/NAME on GitHub")
parser.add_argument("folder", type=Path)
parser.add_argument("--tag", help="such as v1.2.3")
args = parser.parse_args()

version = tomllib.loads(Path("Cargo.toml").read_text())["workspace"]["package"]["version"]
server = json.loads(Path("server.json").read_text())
if {server["version"], server["packages"][0]["version"]} != {version}:
    sys.exit(f"error: both versions in server.json must be {version}, as in Cargo.toml")
if args.tag not in (None, f"v{version}"):
    sys.exit(f"error: the tag must be v{version}, as in Cargo.toml, not {args.tag}")

server["name"] = server["name"].replace("OWNER", args.repository.split("/")[0])
server["repository"] = {"url": f"https://github.com/{args.repository}", "source": "github"}
readme = args.folder / README
readme.parent.mkdir(parents=True, exist_ok=True)
# The MCP registry looks for this line on PyPI, as proof that the package is the server's.
readme.write_text(f"{Path(README).read_text()}\n<!-- mcp-name: {server['name']} -->\n")
(args.folder / "server.json").write_text(json.dumps(server, indent=2) + "\n")
print(f"Prepared {server['name']} {version}")
