"""Settings by their keys: the containers on the way are made as needed, and go again when they are left empty."""

import json
from dataclasses import dataclass

from repaso.wiring import jsonc, splices
from repaso.wiring.jsonc import Keys, Span

Found = dict[str, str]  # What stood in a file before repaso wrote there, as it was spelt, by setting.


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


@dataclass
class Document:
    text: str
    found: Found

    def get(self, keys: Keys) -> object:
        return jsonc.get(jsonc.loads(self.text), keys)

    def source(self, keys: Keys) -> str:
        return self.text[span.value : span.end] if (span := jsonc.find(self.text, keys)) else ""

    def respell(self, keys: Keys, source: str) -> None:
        if span := jsonc.find(self.text, keys):
            self.text = jsonc.replace(self.text, span, source)

    def set(self, keys: Keys, value: object) -> None:
        if self.source(keys):
            self.respell(keys, json.dumps(value, ensure_ascii=False))
        elif container := self._container(keys[:-1], "{"):
            self.text = jsonc.add(self.text, container, str(keys[-1]), value)
        else:
            self.set(keys[:-1], {keys[-1]: value})

    def append(self, keys: Keys, value: object) -> None:
        if container := self._container(keys, "["):
            self.text = jsonc.add(self.text, container, None, value)
        else:
            self.set(keys, [value])

    def remove(self, keys: Keys) -> None:
        container, member = jsonc.find(self.text, outer := keys[:-1]), jsonc.find(self.text, keys)
        if not (container and member):
            return
        self.text = jsonc.remove(self.text, container, member)
        if self.source(outer)[1:-1].strip():
            return
        if (spelling := self.found.pop(dotted(outer), None)) is None and outer:
            self.remove(outer)
        elif spelling == "" and (root := jsonc.find(self.text, ())):
            self.text = splices.cut(self.text, root.start, root.end)
        else:
            self.respell(outer, spelling or "{}")

    def _container(self, keys: Keys, opening: str) -> Span | None:
        if not keys and not self.source(keys):
            self.text, self.found[""] = splices.append(self.text, "{}"), ""
        elif (source := self.source(keys)) and source[0] != opening:
            raise ValueError(f"{dotted(keys)} is not {'an object' if opening == '{' else 'a list'}")
        elif source and not source[1:-1].strip():
            self.found[dotted(keys)] = source
        return jsonc.find(self.text, keys)
