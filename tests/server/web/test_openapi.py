import subprocess
import sys

from rubricator.web.openapi import document


def test_every_api_route_is_documented(client):
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint != "openapi"]
    served = {(rule.rule, verb.lower()) for rule in rules for verb in rule.methods - {"HEAD", "OPTIONS"}}
    documented = {(path, verb) for path, verbs in document()["paths"].items() for verb in verbs}
    assert documented == {(path, verb) for path, verb in served if path.startswith("/api/")}


def test_schemathesis_finds_no_server_error_or_undocumented_answer(server, tmp_path):
    # A generated URL could name any host on the internet, so each is bent to a closed port of this computer.
    (tmp_path / "hooks.py").write_text(
        "import schemathesis\n"
        "@schemathesis.hook\n"
        "def before_call(context, case, kwargs):\n"
        "    if isinstance(case.body, dict) and isinstance(case.body.get('url'), str):\n"
        "        case.body['url'] = 'http://127.0.0.1:1/' + case.body['url']\n"
    )
    (tmp_path / "schemathesis.toml").write_text('hooks = "hooks"\n')
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    arguments = ["--checks", checks, "--max-examples", "40", "--seed", "1", "--phases", "examples,coverage,fuzzing"]
    arguments += ["--header", f"Authorization: Bearer {server.tokens['owner']}"]
    result = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/openapi.json", *arguments],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Tested: 6" in result.stdout
