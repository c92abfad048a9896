"""The command line with a scripted model in place of the backend, for `weekly.py`."""

import json

from repaso.backends import traits_of
from repaso.cli import main
from repaso.models.backend import Answer
from repaso.models.rules import Rules
from repaso.runner import session

NOTHING = {"settle": {"overtaken": []}, "story": {"story": []}}


class Model(Rules):
    name, traits = "scripted", traits_of("scripted")

    def answer(self, request):
        if request.task in ("reflect", "daily"):
            return super().answer(request)
        if request.task == "check":
            shown = json.loads(request.material)["items"]
            verdicts = [{"item": item["item"], "objection": "", "holds": True} for item in shown]
            return Answer(json.dumps({"verdicts": verdicts}))
        return Answer(json.dumps(NOTHING.get(request.task, {"items": []})))


if __name__ == "__main__":
    session.make_backend = lambda settings: Model()
    main()
