// Steps through sequences, and opens whatever hides a link's target. The page reads without it.
(() => {
  const root = document.currentScript.closest(".shapley");
  const wholePage = root.tagName === "MAIN";
  const shows = new Map();

  for (const steps of root.querySelectorAll(".steps")) {
    const sections = [...steps.children];
    if (sections.length < 2) continue;
    const nav = document.createElement("nav");
    nav.setAttribute("aria-label", "Steps");
    nav.innerHTML = `
      <button type="button" title="Left arrow key">Back</button>
      <button type="button" title="Right arrow key" class="next">Next</button>
      <input type="range" aria-label="Step" min="1" max="${sections.length}">
      <output></output>
      <button type="button" aria-pressed="false">Show all</button>`;
    const [back, next, slider, counter, all] = nav.children;
    let current = 0;

    const show = (k) => {
      current = Math.max(0, Math.min(sections.length - 1, k));
      sections.forEach((section, j) => section.classList.toggle("current", j === current));
      slider.value = current + 1;
      counter.value = `${current + 1} / ${sections.length}`;
      back.setAttribute("aria-disabled", current === 0);
      next.setAttribute("aria-disabled", current === sections.length - 1);
    };
    const go = (k) => {
      show(k);
      if (wholePage) sections[current].scrollIntoView();
    };
    back.onclick = () => go(current - 1);
    next.onclick = () => go(current + 1);
    slider.oninput = () => go(slider.value - 1);
    all.onclick = () => all.setAttribute("aria-pressed", !steps.classList.toggle("stepping"));

    // In a notebook the keys belong to the notebook, unless the focus is here.
    (wholePage && !shows.size ? document : steps).addEventListener("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || event.target === slider) return;
      // Presenters' remotes send the page keys. Away from the steps, these scroll as ever.
      const { top, bottom } = steps.getBoundingClientRect();
      const onStage = top < innerHeight / 4 && bottom > innerHeight / 2;
      const paging = onStage && steps.classList.contains("stepping");
      const move = { ArrowLeft: -1, ArrowRight: 1, ...(paging && { PageUp: -1, PageDown: 1 }) };
      if (!(event.key in move)) return;
      event.preventDefault();
      event.stopPropagation();
      // From above or below, the first key only brings the steps into view.
      const away = wholePage && (top > innerHeight / 2 || bottom < innerHeight / 2);
      const wanted = away ? current : current + move[event.key];
      if (sections[wanted]) go(wanted);
      else if (wholePage) scrollBy(0, wanted < 0 ? -innerHeight : bottom);
    });

    sections.forEach((section, k) => shows.set(section, () => show(k)));
    steps.prepend(nav);
    steps.classList.add("stepping");
    show(0);
  }

  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!root.contains(target)) return;
    for (let part = target; part !== root; part = part.parentElement) {
      if (part.tagName === "DETAILS") part.open = true;
      shows.get(part)?.();
    }
    target.scrollIntoView();
  };
  root.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link) reveal(link.hash);
  });
  if (wholePage) {
    addEventListener("hashchange", () => reveal(location.hash));
    reveal(location.hash);
  }
})();
