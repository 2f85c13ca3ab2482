@import dev.fanoutbench.reports.view.PageSection
@param PageSection.Links links
@for(PageSection.Link link : links.links())
<h3><a href="${"./" + link.folder() + "/report.html"}">${link.page().title()}</a></h3>
<p class="note">${link.page().question()}</p>
<p>${String.join(" ", link.page().verdict())}</p>
@endfor
