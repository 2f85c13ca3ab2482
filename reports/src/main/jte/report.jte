@import dev.fanoutbench.reports.view.*
@import dev.fanoutbench.reports.render.TemplateRenderer
@param ReportPage page
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${page.title()} · fanout-bench</title>
<style>$unsafe{TemplateRenderer.styles()}</style>
</head>
<body>
<main>
<header>
  <h1>${page.title()}</h1>
  <p class="question">${page.question()}</p>
  <p class="note">${page.setup()}</p>
</header>
@if(!page.warnings().isEmpty())
<section class="warnings">
  <h2>Warnings</h2>
  <ul>
    @for(String warning : Phrases.limit(page.warnings(), TemplateRenderer.MAX_WARNINGS, "result.json"))
    <li>${warning}</li>
    @endfor
  </ul>
</section>
@endif
<section class="verdict" data-status="${page.status()}">
  <h2>Verdict</h2>
  @for(String paragraph : page.verdict())
  <p>${paragraph}</p>
  @endfor
</section>
@for(PageSection section : page.body())
@if(!section.isEmpty())
<section>
<h2>${section.title()}</h2>
@if(section instanceof Table table)
@template.table(table = table.limitRows(TemplateRenderer.MAX_ROWS))
@elseif(section instanceof LineCharts charts)
@template.charts(charts = charts)
@elseif(section instanceof IntervalChart chart)
@template.intervals(chart = chart)
@elseif(section instanceof DeliveryMaps maps)
@template.maps(maps = maps)
@elseif(section instanceof ClientTimelines timelines)
@template.timelines(timelines = timelines)
@elseif(section instanceof PageSection.Links links)
@template.links(links = links)
@elseif(section instanceof PageSection.Command command)
<pre><code>${command.line()}</code></pre>
@endif
</section>
@endif
@endfor
</main>
<div id="tip" role="tooltip" hidden></div>
<script>$unsafe{TemplateRenderer.scripts()}</script>
</body>
</html>
