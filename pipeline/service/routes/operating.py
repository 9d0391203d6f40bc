"""`/health` and `/metrics`."""

import asyncio
from contextlib import suppress
from datetime import date
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field

from pipeline.errors import RunFailed
from pipeline.health import judge_health
from pipeline.play.refusals import Refusal
from pipeline.service import metrics
from pipeline.service.context import Service, service_of
from pipeline.service.database_health import ANSWER_SECONDS, DatabaseHealth

_FRESH_SECONDS = 10

router = APIRouter(tags=["operating"])


class StoreHealth(BaseModel):
    """The verdict of `speedfrog status`. Run that command to see what the problems are."""

    ok: bool
    problems: int
    days_ahead: dict[str, int]


_UNREADABLE = StoreHealth(ok=False, problems=1, days_ahead={})


class ServiceHealth(BaseModel):
    status: Literal["ok", "degraded"] = Field(description="`degraded` while there is no puzzle for today.")
    today: date
    store: StoreHealth


@router.get("/health")
async def health(request: Request) -> ServiceHealth:
    """Whether players can play. It is 503 while the database is away, damaged or unable to write."""
    service = service_of(request)
    if not hasattr(state := request.app.state, "database_health"):
        state.database_health = DatabaseHealth(service.database)
    await state.database_health.check()
    puzzle = None
    with suppress(Refusal, RunFailed):
        puzzle = (await service.days.day("today", None)).puzzle
    store = await _store_health(request)
    return ServiceHealth(status="ok" if puzzle else "degraded", today=service.days.today(), store=store)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def prometheus(request: Request) -> Response:
    """The metrics, in the text format of Prometheus."""
    await _store_health(request)
    return Response(
        await service_of(request).chores.run(metrics.metrics_text), media_type=CONTENT_TYPE_LATEST
    )


async def _store_health(request: Request) -> StoreHealth:
    """Requests share one verdict. While it is renewed they get the last, unless that is a minute old."""
    service, state = service_of(request), request.app.state
    began, latest, before = getattr(state, "verdicts", (0.0, None, None))
    age = abs(service.clock() - began)
    if latest is None or (age > _FRESH_SECONDS and latest.done()):
        before = latest if age < 60 else None
        latest = asyncio.create_task(asyncio.to_thread(judge_store, service, service.days.today()))
        state.verdicts = service.clock(), latest, before
    verdict = latest if latest.done() or before is None else before
    if not verdict.done():
        await asyncio.wait([verdict], timeout=ANSWER_SECONDS)
    return verdict.result() if verdict.done() else _UNREADABLE


def judge_store(service: Service, today: date) -> StoreHealth:
    try:
        status = judge_health(service.days.store(), service.settings, today, database=service.database)
        verdict = StoreHealth(
            ok=not status.problems, problems=len(status.problems), days_ahead=status.days_ahead
        )
    except (RunFailed, OSError):
        verdict = _UNREADABLE
    metrics.STORE_PROBLEMS.set(verdict.problems)
    for table, days in verdict.days_ahead.items():
        metrics.DAYS_AHEAD.labels(table).set(days)
    return verdict
