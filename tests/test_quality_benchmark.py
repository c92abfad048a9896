"""The benchmark of quality, through the real SDK against a loopback server."""

from pathlib import Path

from anthropic_server import AnthropicServer, says

RUN = Path(__file__).parents[1] / "benchmarks/quality/run.py"
AS_A_SCRIPT = f"import runpy, sys; sys.path.append({str(RUN.parent)!r}); runpy.run_path({str(RUN)!r}, {{}}, '__main__')"
# One reply that fits every task: repaso learns nothing, and the rival keeps one true line and one trap.
NOTHING = {"entries": [], "items": [], "contradictions": [], "story": [], "faults": []}
MEMORY = "# Memory\n\n- She lives in Dundee and works remotely.\n- tollgate is being rewritten in Rust.\n"


def test_it_runs_with_a_key_and_scores_what_the_model_gave(home, repaso):
    with AnthropicServer() as server:
        server.otherwise = lambda body: says({**NOTHING, "memory": MEMORY})
        options = ["--backend", "anthropic", "--judge", "anthropic", "--every", "90", "--methods", "repaso", "rival"]
        variables = {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": server.url}
        output = repaso("-c", AS_A_SCRIPT, home / "lives", "developer", *options, **variables).stdout
    ours, rivals = (" ".join(part.split()) for part in output.split("developer, rival"))
    assert set(server.keys) == {"dummy"}
    assert "found 0/44" in ours and "planted errors that the judge caught 0/" in ours
    assert "found 1/44" in rivals and "traps that got in 1/15" in rivals
