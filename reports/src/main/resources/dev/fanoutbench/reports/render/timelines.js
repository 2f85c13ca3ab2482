// Shows the timeline of the client that the URL fragment names, as #client-7 or #client-7/2-streams.
// Timelines hold untrusted text, so it is only ever inserted as text nodes.
(() => {
  const form = document.getElementById("find-story");
  if (!form) return;
  const view = document.getElementById("story");
  const { noun } = form.dataset;
  let runs;
  let latestRequest = 0;

  const element = (tag, className, ...children) => {
    const created = Object.assign(document.createElement(tag), { className });
    created.append(...children);
    return created;
  };

  const unpack = (data) => {
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  };

  const find = async ({ chunks }, client) => {
    for (const { data } of chunks.filter(({ lowest, highest }) => lowest <= client && client <= highest)) {
      const timeline = (await unpack(data))[client];
      if (timeline) return timeline;
    }
  };

  const eventItem = ([time, kind, text, details]) =>
    element(
      "li",
      kind,
      element("span", "time", time),
      element("span", "kind", kind),
      element("div", "", text, ...details.map((line) => element("div", "note", line))),
    );

  const article = async (run, client) => {
    const heading = Object.assign(element("h3", "", `${noun} ${client} in ${run.heading}`), { tabIndex: -1 });
    const command = element("code", "", `fanout-bench explain DIR --client ${client} --run ${run.id}`);
    const content = await find(run, client).then(
      (timeline) => {
        if (timeline) return [element("p", "", timeline[0]), element("ol", "events", ...timeline[1].map(eventItem))];
        if (run.complete) return [element("p", "", `This run has no ${noun} ${client}.`)];
        return [element("p", "", `This ${noun} is not in the page. Use `, command)];
      },
      (error) => [element("p", "alarm", `The timeline cannot be unpacked (${error.message}). Use `, command)],
    );
    return element("article", "", heading, ...content);
  };

  const show = async () => {
    const request = ++latestRequest;
    const [, number, runId] = location.hash.match(/^#client-(\d+)(?:\/(.*))?$/) ?? [];
    if (!number) return view.replaceChildren();
    const client = Number(number);
    runs ??= JSON.parse(document.getElementById("stories").textContent);
    const articles = await Promise.all(runs.map((run) => article(run, client)));
    if (request !== latestRequest) return;
    form.client.value = client;
    view.replaceChildren(...articles);
    const linked = articles[runs.findIndex(({ id }) => id === runId)];
    (linked ?? form).scrollIntoView();
    (linked ?? articles[0]).firstChild.focus({ preventScroll: true });
  };

  // Setting the same fragment fires no event, but should show the timeline again.
  const open = (hash) => (location.hash === hash ? show() : (location.hash = hash));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    open(`#client-${form.client.valueAsNumber}`);
  });
  addEventListener("click", ({ target }) => target.hash && target.hash === location.hash && show());
  addEventListener("hashchange", show);
  show();
})();
