"""`/health` and `/metrics`."""

import asyncio
from contextlib import suppress
from datetime import date
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field
from sqlalchemy import Connection, select

from pipeline.database.tables import lists
from pipeline.errors import RunFailed
from pipeline.health import judge_health
from pipeline.play.refusals import Refusal
from pipeline.service import metrics
from pipeline.service.context import Service, service_of
from pipeline.store.store import Store

_FRESH_SECONDS = 10

router = APIRouter(tags=["operating"])


class StoreHealth(BaseModel):
    """As `speedfrog status` judges it, which also names the problems."""

    ok: bool
    problems: int
    days_ahead: dict[str, int]


class ServiceHealth(BaseModel):
    status: Literal["ok", "degraded"] = Field(description="`degraded` while there is no puzzle for today.")
    today: date
    store: StoreHealth


@router.get("/health")
async def health(request: Request) -> ServiceHealth:
    """Whether players can play. It is 503 while the database does not answer."""
    service = service_of(request)
    await service.read(_ping)
    puzzle = None
    with suppress(Refusal, RunFailed):
        puzzle = (await service.days.day("today", None)).puzzle
    store = await _store_health(request)
    return ServiceHealth(status="ok" if puzzle else "degraded", today=service.days.today(), store=store)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def prometheus(request: Request) -> Response:
    """Prometheus text."""
    await _store_health(request)
    return Response(
        await service_of(request).chores.run(metrics.metrics_text), media_type=CONTENT_TYPE_LATEST
    )


def _ping(connection: Connection) -> None:
    connection.execute(select(lists.c.number).limit(1))


async def _store_health(request: Request) -> StoreHealth:
    """Requests share one verdict. While it is renewed they get the last, unless that is a minute old."""
    service, state = service_of(request), request.app.state
    began, latest, before = getattr(state, "verdicts", (0.0, None, None))
    age = abs(service.clock() - began)
    if latest is None or (age > _FRESH_SECONDS and latest.done()):
        before = latest if age < 60 else None
        latest = asyncio.create_task(asyncio.to_thread(judge_store, service, service.days.today()))
        state.verdicts = service.clock(), latest, before
    return await asyncio.shield(latest if latest.done() or before is None else before)


def judge_store(service: Service, today: date) -> StoreHealth:
    try:
        status = judge_health(Store(service.settings.data), service.settings, today)
        verdict = StoreHealth(
            ok=not status.problems, problems=len(status.problems), days_ahead=status.days_ahead
        )
    except (RunFailed, OSError):
        verdict = StoreHealth(ok=False, problems=1, days_ahead={})
    metrics.STORE_PROBLEMS.set(verdict.problems)
    for table, days in verdict.days_ahead.items():
        metrics.DAYS_AHEAD.labels(table).set(days)
    return verdict
