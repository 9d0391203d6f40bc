// Every route that the page uses. A function that returns nothing puts its request into the outbox.

import { query } from "../parts/address.js";
import { stillHere } from "../parts/lifetime.js";
import { isRefusal, newKey, request } from "./connection.js";
import { enqueue, waiting, withdraw } from "./outbox.js";
import { ask, isKnown } from "./player.js";

/** @import * as api from "speedfrog/api" */
/** @import { Call } from "./connection.js" */

const segment = encodeURIComponent;

/** @type {(path: string, as?: Call["as"]) => Promise<any>} */
const get = (path, as) => ask({ method: "GET", path, as });
/** @type {(path: string, body?: object, as?: Call["as"]) => Promise<any>} */
const post = (path, body, as) => ask({ method: "POST", path, body, as });
/** @type {(path: string, body?: object, as?: Call["as"]) => Promise<any>} */
const search = (path, body, as) => ask({ method: "POST", path, body, as, slow: true });

/**
 * However often it has to be sent, it begins one game.
 * @type {(path: string, body: object, as?: Call["as"]) => Promise<{ id: string }>}
 */
const begin = (path, body, as) => ask({ method: "POST", path, body, as, slow: true, key: newKey() });

/**
 * Null for someone whom the service does not know.
 * @param {string} path
 */
const getOwn = async (path) =>
  isKnown()
    ? get(path, "known").catch((error) => (isRefusal(error, "unauthorized") ? null : Promise.reject(error)))
    : null;

/**
 * For answers that never change.
 * @param {string} path
 */
function getOnce(path) {
  /** @type {any} */
  let kept;
  return async () => (kept ??= await get(path));
}

/**
 * Ask again if the outbox has changed the game meanwhile, since the answer may be from before that.
 * @type {(path: string, as?: Call["as"]) => Promise<any>}
 */
async function getSettled(path, as) {
  const before = waiting(path)[0]?.key;
  const answer = await get(path, as);
  return before === waiting(path)[0]?.key ? answer : getSettled(path, as);
}

/** @type {() => Promise<api.Board>} */
export const getBoard = getOnce("board");
/** @type {() => Promise<api.RuleBook>} */
export const getRuleBook = getOnce("rules");
/** @type {() => Promise<api.SudokuBook>} */
export const getSudokuBook = getOnce("sudoku");
/** @type {() => Promise<api.PublicSettings>} */
export const getSettings = getOnce("settings");

/** @type {(track?: string | null) => Promise<api.DayIndex>} */
export const getDays = (track) => get(`days${query({ track })}`, "anyone");
/** @type {(date: string, track?: string | null) => Promise<api.DayKeys>} */
export const getDay = (date, track) => get(`days/${segment(date)}${query({ track })}`);
/** @type {(date: string) => Promise<api.DaySudokus>} */
export const getSudokus = (date) => get(`days/${segment(date)}/sudokus`);
/** @type {(wishes: object) => Promise<api.PracticePuzzle>} */
export const getPractice = (wishes) => get(`practice${query(wishes)}`, "anyone");
/** @type {(id: string) => Promise<api.PracticePuzzle>} */
export const getPracticeById = (id) => get(`practice/${segment(id)}`);

/**
 * A day's routes name the date and the puzzle, so that neither midnight nor an editor can swap it unnoticed.
 * A practice puzzle has no date. `queue` is also the key under which the attempt is saved.
 * @param {{ id?: string | null, date?: string, track?: string | null }} puzzle
 */
export function puzzleRoutes({ id, date, track }) {
  const queue = date ? `attempt.${date}.${track ?? ""}` : `practice.${id}`;
  /** @type {(route: string, more?: object) => string} */
  const path = (route, more) =>
    date ? `days/${date}/${route}${query({ track, ...more })}` : `practice/${segment(id ?? "")}/${route}`;
  const body = (/** @type {number[][]} */ moves) => (date ? { id, moves } : { moves });
  return {
    queue,
    /** @type {(moves: number[][]) => Promise<api.NextMoves>} */
    after: (moves) => post(path("moves"), body(moves)),
    /** @type {(moves: number[][]) => Promise<api.PuzzleHint>} */
    hint: (moves) => search(path("hint"), body(moves), "player"),
    /** @type {(moves: number[][]) => Promise<api.PuzzleReview>} */
    review: (moves) => search(path("review"), body(moves), "player"),
    /** @type {(limit: number) => Promise<api.DayList>} */
    ranking: (limit) => get(path("ranking", { limit }), "anyone"),
    /** @type {() => Promise<api.DayStats>} */
    stats: () => get(path("stats")),
    /**
     * @param {number[][]} moves
     * @param {boolean} open Whether the player takes the day's list to be open.
     */
    handIn(moves, open) {
      const about = { id, date, open };
      enqueue({
        kind: "solution",
        queue,
        about,
        method: "POST",
        path: path("attempts"),
        body: body(moves),
        as: "player",
      });
    },
  };
}

/** @type {() => Promise<api.Profile | null>} */
export const getProfile = () => getOwn("players/me");
/** @type {() => Promise<api.PlayerExport>} */
export const getExport = () => ask({ method: "GET", path: "players/me/export", as: "known", slow: true });
/** @type {() => Promise<api.RecoveryCode>} */
export const newRecoveryCode = () => post("players/me/recovery", undefined, "known");
/**
 * It is tried once, since the server allows few guesses.
 * @type {(code: string) => Promise<api.NewGuest>}
 */
export const recover = (code) => stillHere(request({ method: "POST", path: "players/recover", body: { code } }));

/** @param {string} name */
export function rename(name) {
  enqueue({ kind: "name", queue: "name", method: "PATCH", path: "players/me", body: { name }, as: "known" });
}

/** @param {string} token */
export function erasePlayer(token) {
  enqueue({ kind: "erasure", queue: "erasure", about: { token }, method: "DELETE", path: "players/me", slow: true });
}

/** @type {(paging?: object) => Promise<api.OwnGames | null>} */
export const getGames = (paging = {}) => getOwn(`games${query(paging)}`);
/** @type {(board: string, filters: object) => Promise<any>} */
export const getLeaders = (board, filters) => get(`leaderboards/${board}${query(filters)}`, "anyone");
/** @type {(rules: object, bots: string[]) => Promise<{ id: string }>} */
export const newGame = (rules, bots) => begin("games", { rules, bots }, "player");

/**
 * What changes a game goes into the queue that is named after the game's path.
 * @type {(queue: string, as?: Call["as"]) => (kind: "move" | "stones" | "change", route: string, body?: object) => void}
 */
const changer = (queue, as) => (kind, route, body) =>
  enqueue({ kind, queue, method: "POST", path: `${queue}/${route}`, body, as, slow: queue.startsWith("games/") });

/**
 * Each request has all the stones of the turn, so it takes the place of any that still waits.
 * @type {(queue: string, as?: Call["as"]) => (stones: number[][], turn: number) => void}
 */
const layer = (queue, as) => (stones, turn) => {
  const outdated = waiting(queue).filter(({ path }) => path.endsWith("/stones"));
  changer(queue, as)("stones", "stones", { stones, turn });
  outdated.forEach(withdraw);
};

/** @param {string} id */
export function gameRoutes(id) {
  const queue = `games/${segment(id)}`;
  const change = changer(queue, "known");
  return {
    queue,
    /** @type {() => Promise<api.GameView>} */
    get: () => getSettled(queue, "known"),
    /** @type {(move: number[], turn: number) => void} */
    move: (move, turn) => change("move", "moves", { move, turn }),
    undo: (/** @type {number} */ turn) => change("change", "undo", { turn }),
    resign: (/** @type {number} */ turn) => change("change", "resign", { turn }),
    /** @type {() => Promise<api.GameHint>} */
    hint: () => search(`${queue}/hint`, undefined, "known"),
    /** @type {() => Promise<api.GameReview>} */
    review: () => search(`${queue}/review`, undefined, "known"),
  };
}

/** @type {(paging?: object) => Promise<api.RoomList>} */
export const getRooms = (paging = {}) => get(`rooms${query(paging)}`, "anyone");
export const newRoom = (/** @type {object} */ settings) => begin("rooms", settings, "player");

/** @param {string} id */
export function roomRoutes(id) {
  const queue = `rooms/${segment(id)}`;
  const change = changer(queue, "known");
  return {
    queue,
    /** @type {() => Promise<api.RoomView>} */
    get: () => get(queue, "anyone"),
    /** @type {(seat?: number) => Promise<api.RoomView>} */
    join: (seat) => post(`${queue}/join`, { seat }, "player"),
    /** @type {(bot: string) => Promise<api.RoomView>} */
    start: (bot) => post(`${queue}/start`, { bot }, "known"),
    /** @type {() => Promise<api.RoomView>} */
    rematch: () => post(`${queue}/rematch`, undefined, "known"),
    /** @type {() => Promise<api.GameReview>} */
    review: () => search(`${queue}/review`, undefined, "anyone"),
    /** @type {(move: number[], turn: number) => void} */
    move: (move, turn) => change("move", "moves", { move, turn }),
    lay: layer(queue, "known"),
    /** @type {(stones: number[][], turn: number) => void} */
    endTurn: (stones, turn) => change("stones", "moves", { move: stones, turn }),
    leave: () => change("change", "leave"),
    qrCode: (/** @type {string} */ url) => `v1/${queue}/qr${query({ url })}`,
  };
}

/** @type {(givens: string, grid: string) => Promise<api.SudokuCheck>} */
export const checkSudoku = (givens, grid) => post("sudoku/check", { givens, grid });
/** @type {(givens: string, grid: string, theme: string, language: string) => Promise<api.SudokuHint>} */
export const sudokuHint = (givens, grid, theme, language) => post("sudoku/hint", { givens, grid, theme, language });
/** @type {(level: string, players: object[], pause: number) => Promise<{ id: string }>} */
export const newContest = (level, players, pause) => begin("sudoku/contests", { level, players, pause });

/** @param {string} id */
export function contestRoutes(id) {
  const queue = `sudoku/contests/${segment(id)}`;
  return {
    queue,
    /** @type {() => Promise<api.ContestView>} */
    get: () => getSettled(queue),
    lay: layer(queue),
    /** @type {(stones: number[][], turn: number) => void} */
    endTurn: (stones, turn) => changer(queue)("stones", "turns", { stones, turn }),
  };
}
