import pytest

from rubricator.web.errors import ApiError
from rubricator.web.lanes import Lane


def test_a_full_lane_says_to_come_back_and_frees_its_places():
    lane = Lane(running=2, waiting=0)
    for _ in range(2):
        with lane.enter(), lane.enter():
            with pytest.raises(ApiError) as refusal, lane.enter():
                pass
            assert refusal.value.status == 429
            assert refusal.value.response().headers["Retry-After"]
