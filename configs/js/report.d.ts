// The report's scripts share one page. This function is in player.js, which is not checked.
declare function showScene(): void;
