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
    @for(String warning : Phrases.few(page.warnings(), TemplateRenderer.MAX_WARNINGS, "result.json"))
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
@for(PageSection block : page.body())
@if(!block.isEmpty())
<section>
<h2>${block.title()}</h2>
@if(block instanceof Table table)
@template.table(table = table.cut(TemplateRenderer.MAX_ROWS))
@elseif(block instanceof LineCharts charts)
@template.charts(charts = charts)
@elseif(block instanceof IntervalChart ranges)
@template.ranges(ranges = ranges)
@elseif(block instanceof DeliveryMaps maps)
@template.maps(maps = maps)
@elseif(block instanceof ClientTimelines stories)
@template.stories(stories = stories)
@elseif(block instanceof PageSection.Links links)
@template.links(links = links)
@elseif(block instanceof PageSection.Command command)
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
