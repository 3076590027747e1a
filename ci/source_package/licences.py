"""Writes the paragraphs of debian/copyright for vendored crates. Anything that it cannot account for is an error."""

import re
import textwrap
from collections import defaultdict
from pathlib import Path

from lib.common import die

from .vendor import Crate

DEBIAN_NAMES = {"MIT": "Expat", "LGPL-2.1-or-later": "LGPL-2.1+", "BSD-2-Clause": "BSD-2-clause", "BSD-3-Clause": "BSD-3-clause"}
COMMON_LICENCES = {"LGPL-2.1+": "LGPL-2.1"}
# The words with which each licence's text starts and ends. Its text is copied from a crate that has it.
EXTENTS = {
    "0BSD": r"Permission to use, copy, modify, and/or distribute this software for any purpose with or without fee is hereby granted\..*?THIS SOFTWARE\.$",
    "BSD-3-clause": r"Redistribution and use in source.{,900}?Neither the name.*?SUCH DAMAGE\.",
    "BSD-2-clause": r"Redistribution and use in source(?:(?!Neither the name).)*?SUCH DAMAGE\.",
    "BSL-1.0": r"Boost Software License - Version 1\.0.*?DEALINGS IN THE SOFTWARE\.",
    "ISC": r"Permission to use, copy, modify, and(/or)? distribute this software for any purpose with or without fee is hereby granted,.*?THIS SOFTWARE\.$",
    "SunPro": r"Permission to use, copy, modify, and distribute this software is freely granted.*?is preserved\.",
    "Unicode-3.0": r"UNICODE LICENSE V3.*?authorization of the copyright holder\.",
    "Unicode-DFS-2016": r"UNICODE, INC\. LICENSE AGREEMENT - DATA FILES.*?authorization of the copyright holder\.",
    "Unlicense": r"This is free and unencumbered software.*?unlicense\.org/?>",
    "Zlib": r"This software is provided 'as-is'.*?any source distribution\.",
    "Apache-2.0 with LLVM exception": r"-+ LLVM Exceptions to the Apache 2\.0 License.*?Combined Software\.",
}
PATTERNS = {name: re.compile(words.replace(" ", r"\s+"), re.DOTALL | re.MULTILINE) for name, words in EXTENTS.items()}
NOTICE = re.compile(r"^Copyright:? +(?:(?:\([cC]\)|©|ⓒ) +|(?=\d|Individual))(.*\w{3}.*)", re.MULTILINE)


def debian_expression(crate: Crate) -> str:
    """SPDX to the syntax of debian/copyright, where a comma ends a group in place of brackets."""
    text = re.sub(r"^\(([^()]*)\) AND ", r"\1, AND ", crate.licence.replace("/", " OR "))
    if not text or "(" in text:
        die(f"cannot translate the licence of {crate.name}: '{crate.licence}'")
    text = re.sub(r"WITH (\S+)-exception", r"with \1 exception", text).replace(" OR ", " or ").replace(" AND ", " and ")
    return re.sub(r"[^\s,]+", lambda word: DEBIAN_NAMES.get(word[0], word[0]), text)


def names_in(expression: str) -> list[str]:
    return re.split(r",? (?:or|and) ", expression)


def without_comment_marks(file: Path) -> str:
    return re.sub(r"^[ \t]*(?://[/!]?|/?\*+|#)?[ \t]*", "", file.read_text(errors="replace"), flags=re.MULTILINE)


def holders_in(text: str) -> set[str]:
    lines = (re.sub(r"\. See the COPYRIGHT.*|\.? +All [Rr]ights [Rr]eserved.*|( or|[.,]| \*/)$", "", line) for line in NOTICE.findall(text))
    return {line.strip() for line in lines if re.search("[a-z]", line)}


def files_paragraph(patterns: list[str], holders: set[str], expression: str) -> str:
    return "Files: {}\nCopyright: {}\nLicense: {}\n".format("\n ".join(patterns), "\n ".join(sorted(holders)), expression)


def crate_paragraphs(crate: Crate, tree: Path, texts: dict[str, str]) -> list[str]:
    """One for the crate, and one for each other licence that its files carry. Adds the licences that it sees to `texts`."""
    declared = debian_expression(crate)
    holders: set[str] = set()
    others: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for file in sorted(path for path in crate.directory.rglob("*") if path.is_file()):
        text = without_comment_marks(file)
        found = {name: match[0] for name, pattern in PATTERNS.items() if (match := pattern.search(text))}
        for name, wording in found.items():
            texts.setdefault(name, wording)
        undeclared = [name for name in found if name not in names_in(declared)]
        if undeclared:
            covered = file.with_name("*") if file.name.startswith("LICEN") and file.parent != crate.directory else file
            others[" and ".join(undeclared)][str(covered.relative_to(tree))] = holders_in(text)
        else:
            holders |= holders_in(text)

    holders = holders or set(crate.authors) or {f"The {crate.name} developers"}
    paragraphs = [files_paragraph([f"vendor/{crate.directory.name}/*"], holders, declared)]
    for extra, files in others.items():
        joint = ", and " if " or " in declared else " and "
        paragraphs.append(files_paragraph(list(files), set().union(*files.values()) or holders, declared + joint + extra))
    return paragraphs


def licence_paragraph(name: str, texts: dict[str, str]) -> str:
    base = name.partition(" with ")[0]
    parts = []
    if name in COMMON_LICENCES or base != name:
        parts.append(f"On Debian systems, the licence's full text is in /usr/share/common-licenses/{COMMON_LICENCES.get(name, base)}.")
    if name not in COMMON_LICENCES:
        parts += re.split(r"\n\s*\n", texts.get(name) or die(f"no crate has the text of {name}; see EXTENTS in {__file__}"))
    body = "\n .\n".join(textwrap.indent(textwrap.fill(" ".join(part.split()), 78, break_on_hyphens=False), " ") for part in parts)
    return f"License: {name}\n{body}\n"


def extend_copyright(tree: Path, crates: list[Crate]) -> None:
    file = tree / "debian/copyright"
    own = file.read_text()
    texts: dict[str, str] = {}
    paragraphs = [paragraph for crate in crates for paragraph in crate_paragraphs(crate, tree, texts)]
    used = {name for line in re.findall(r"^License: (.*)", "".join(paragraphs), re.MULTILINE) for name in names_in(line)}
    missing = sorted(used - set(re.findall(r"\n\nLicense: (.*)", own)))
    file.write_text("\n".join([own, *paragraphs, *(licence_paragraph(name, texts) for name in missing)]))
