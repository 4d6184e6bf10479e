import shutil

import pytest

from rubricator.web import create_app
from rubricator_crawler import RubricatorError
from tests.server.running import GOAL

READER, OWNER = {"Authorization": "Bearer r"}, {"Authorization": "Bearer o"}


@pytest.fixture
def model(model_file, tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATOR_MODEL", str(shutil.copy(model_file, tmp_path / "site.model")))
    monkeypatch.setenv("RUBRICATOR_READER_TOKEN", "r")
    monkeypatch.setenv("RUBRICATOR_OWNER_TOKEN", "o")
    return tmp_path / "site.model"


def test_even_loopback_needs_a_token(model):
    client = create_app().test_client()
    assert client.post("/api/classify", json={"text": GOAL}).status_code == 401
    assert client.post("/api/classify", json={"text": GOAL}, headers=READER).json["category"] == "Sport"


def test_an_unset_token_admits_nobody(model, monkeypatch):
    monkeypatch.setenv("RUBRICATOR_OWNER_TOKEN", "")
    assert create_app().test_client().get("/api/corrections", headers={"Authorization": "Bearer "}).status_code == 401


def test_replicas_share_corrections_through_one_file(model, tmp_path, monkeypatch):
    monkeypatch.setenv("RUBRICATOR_CORRECTIONS", str(tmp_path / "shared.tsv"))
    first, second = create_app().test_client(), create_app().test_client()
    first.post("/api/corrections", json={"text": GOAL, "category": "Health"}, headers=OWNER)
    assert second.post("/api/classify", json={"text": GOAL}, headers=READER).json["category"] == "Health"


def test_a_worker_that_starts_beside_a_broken_file_serves_the_last_good_model(model):
    create_app()
    model.write_bytes(model.read_bytes()[:1000])
    client = create_app().test_client()
    assert client.get("/api/health").json["status"] == "degraded"
    assert client.post("/api/classify", json={"text": GOAL}, headers=READER).json["category"] == "Sport"


@pytest.mark.parametrize(
    ("variables", "complaint"),
    [
        ({"MODEL": ""}, "RUBRICATOR_MODEL"),
        ({"MODEL": "gone.model"}, "gone.model is missing"),
        ({"OWNER_TOKEN": "", "READER_TOKEN": ""}, "RUBRICATOR_READER_TOKEN"),
        ({"OWNER_TOKEN": "r"}, "must differ"),
    ],
)
def test_a_wrong_setting_is_named(model, monkeypatch, variables, complaint):
    for name, value in variables.items():
        monkeypatch.setenv(f"RUBRICATOR_{name}", value)
    with pytest.raises(RubricatorError, match=complaint):
        create_app()
