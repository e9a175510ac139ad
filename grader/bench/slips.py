"""Makes slips in right code, by patterns of text. It shares nothing with the search that is to find them."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

# A kind of slip gives the faulty versions of one line. It also sees the names of the variables so far.
Kind = Callable[[str, list[str]], Iterator[str]]

NAME = r"(?<![\w.])[a-zA-Z]\w*\b(?![(.:!])"
DECLARED = r"\b(?:int|float|unsigned|long|bool|size_t|double|let|mut|const)\s+([a-zA-Z]\w*)\s*(?=[=,;):])"
INTEGER = r"(?<![\w.])\d+(?![\w.])"


@dataclass(frozen=True)
class Slip:
    kind: str
    line: int
    text: str


def each(pattern: str, *replacements: str | Callable[[re.Match[str]], str]) -> Kind:
    def kind(line: str, _: list[str]) -> Iterator[str]:
        for found in re.finditer(pattern, line):
            for new in replacements:
                yield (
                    line[: found.start()]
                    + (found.expand(new) if isinstance(new, str) else new(found))
                    + line[found.end() :]
                )

    return kind


def any_of(*kinds: Kind) -> Kind:
    return lambda line, names: (faulty for kind in kinds for faulty in kind(line, names))


def operators(**table: str) -> Kind:
    """Each value lists operators, of which the first may become any other."""
    rows = [row.split() for row in table.values()]
    return any_of(*(each(f" {re.escape(old)} ", *(f" {new} " for new in others)) for old, *others in rows))


def other_variable(line: str, names: list[str]) -> Iterator[str]:
    for found in re.finditer(NAME, line):
        if found[0] in names and found[0] not in re.findall(DECLARED, line):
            yield from (line[: found.start()] + name + line[found.end() :] for name in names[-8:] if name != found[0])


def builtin(found: re.Match[str]) -> str:
    return {"threadIdx": "blockIdx", "blockIdx": "threadIdx", "blockDim": "gridDim", "gridDim": "blockDim"}[found[0]]


WRITTEN_FOR: dict[str, Kind] = {
    "comparison": operators(a="< <= >", b="<= <", c="> >= <", d=">= > <", e="== !=", f="!= =="),
    "operator": operators(a="+ - *", b="- +", c="* + /", d="/ * %", e="% /", f="&& ||", g="|| &&", h=">> <<"),
    "update": any_of(operators(a="+= = -=", b="-= +=", c="*= +=", d="/= -="), each(r"\+\+", "--")),
    "constant": each(INTEGER, lambda it: str(int(it[0]) + 1), lambda it: str(abs(int(it[0]) - 1))),
    "axis": any_of(each(r"\.x\b", ".y"), each(r"\.y\b", ".x"), each(r"\.z\b", ".y")),
    "builtin": each(r"threadIdx|blockIdx|blockDim|gridDim", builtin),
    "variable": other_variable,
    "lost term": each(r" [-+*] (?:sizeof\([\w ]+\)|[\w.]+(?![\w.(\[]))", ""),
    "lost barrier": each(r"__sync(?:threads|warp)\(\);", ""),
    "lost guard": any_of(
        each(r"if \(.*\) (?:return|continue);", ""), each(r" (?:&&|\|\|) [\w.]+ [<>]=? [\w.]+(?=[ ]?[&|);])", "")
    ),
    "lost atomic": each(r"atomicAdd\(&([^,]+), (.*)\);", r"\1 += \2;"),
    "lost first value": each(r"^(\s*(?:\w+ )+\w+(?:\[\w+\])?) = (?:0|0\.0f|\{[0, ]*\});$", r"\1;"),
    "rounded down": any_of(each(r"\(([\w. *]+) \+ [\w.]+ - 1\)", r"\1"), each(r"\.div_ceil\((\w+)\)", r" / \1")),
}

NOT_WRITTEN_FOR: dict[str, Kind] = {
    "lost statement": each(
        r"^(\s*)[\w\[\]* +.]+ [-+]?= .*;$", lambda it: it[0] if re.match(r"\s*\w+\*? +\*?\w", it[0]) else ""
    ),
    "far number": each(INTEGER, lambda it: str(int(it[0]) * 3 + 7)),
    "lost group": each(r"(?<![\w>\]] )(?<![\w>\]])\(([a-zA-Z][\w.]*) [-+*][^()]*[-+*][^()]*\)", r"\1"),
    "constant index": each(r"(?<=\w)\[[^\[\]]+ [-+*] [^\[\]]+\](?!;)", "[0]"),
    "wrapped in a call": each(r"(?<= = )([^;{?]+ [-+*] [^;{?]+);$", r"abs((int)(\1) - 2);", r"min((int)(\1), 9);"),
    "comparison turned and shifted": each(r"(\w+) < (\w+)(?=[;)])", r"\2 < \1 + 2", r"\1 + 2 <= \2 / 2"),
}


def slips(text: str, kinds: dict[str, Kind]) -> list[Slip]:
    """Every slip of these kinds. Many of them do not compile, or do no harm."""
    found: list[Slip] = []
    names: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        code = line.split("//")[0].rstrip()
        if code.lstrip().startswith(("#include", "#pragma", "use ", "/*", "*")) or '"' in code.replace('"C"', ""):
            continue
        names += [name for name in re.findall(DECLARED, code) if name not in names]
        for name, kind in kinds.items():
            found += [Slip(name, number, faulty) for faulty in dict.fromkeys(kind(code, names)) if faulty != code]
    return found


def draw(text: str, kinds: dict[str, Kind], chance: random.Random) -> Slip | None:
    """Each kind that the code has room for is as likely as any other."""
    possible = slips(text, kinds)
    if not possible:
        return None
    kind = chance.choice(sorted({slip.kind for slip in possible}))
    return chance.choice([slip for slip in possible if slip.kind == kind])


def made(text: str, *chosen: Slip) -> str:
    lines = text.splitlines()
    for slip in chosen:
        lines[slip.line - 1] = slip.text
    return "\n".join(lines) + "\n"
