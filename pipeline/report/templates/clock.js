// A page on disk outlives the job that wrote it, so it follows the reader's clock.
function followClock(written) {
  const DAY = 86400000;
  const element = (id) => document.getElementById(id) ?? document.createElement("p"); // not on this page
  const plus = (date, days) => new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
  const zone = new Intl.DateTimeFormat("sv", { timeZone: written.timezone, dateStyle: "short" }); // as 2027-03-01
  let shown = written.today;

  function turnTo(today) {
    const ahead = Math.max(0, written.ahead - (Date.parse(today) - Date.parse(written.today)) / DAY);
    element("ahead").textContent = String(ahead);
    if (ahead < written.lowDays) warn("Needs a look");
    for (const note of document.querySelectorAll("[data-today]")) note.textContent = today;
    const scenes = [...document.querySelectorAll("template")];
    for (const root of [document, ...scenes.map((scene) => scene.content)])
      for (const day of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-date]"))) {
        day.classList.toggle("today", day.dataset.date === today);
        day.classList.toggle("coming", day.dataset.date > today);
        if (day.matches(".when")) day.textContent = ["today", "coming"].find((word) => day.matches(`.${word}`)) ?? "";
      }
    const stage = element("stage");
    if (stage.dataset.first === shown && scenes.some((scene) => scene.dataset.scene === today)) {
      stage.dataset.first = today;
      if (!location.hash) showScene();
    }
    shown = today;
  }

  function warn(text) {
    Object.assign(element("status"), { textContent: text, className: "wrong" });
  }

  (function look() {
    const today = zone.format(Date.now());
    if (today > shown) turnTo(today);
    if (Date.now() >= written.due) {
      element("stale").hidden = false;
      warn(written.nextNight ? "Night missing" : "Out of date");
      if (written.nextNight) {
        const [last] = [plus(written.nextNight, Math.floor((Date.now() - written.due) / DAY)), today].sort();
        element("missing").textContent =
          written.nextNight < last
            ? `The nights from ${written.nextNight} to ${last} are missing`
            : `The night of ${last} is missing`;
      }
    }
    setTimeout(look, 60000);
  })();
}
