@import dev.fanoutbench.reports.render.HtmlReport
@import dev.fanoutbench.reports.render.Table
@param HtmlReport.Page page
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title()} · fanout-bench</title>
<style>$unsafe{page.styles()}</style>
</head>
<body>
<main>
<h1>${page.title()}</h1>
@for(String line : page.introduction())
<p class="setup">${line}</p>
@endfor
@if(!page.warnings().isEmpty())
<ul class="warnings">
  @for(String warning : page.warnings())
  <li>${warning}</li>
  @endfor
</ul>
@endif
<p class="findings">${String.join(" ", page.findings())}</p>
@for(Table table : page.headline())
@template.table(table = table)
@endfor
<h2>Latency by percentile</h2>
<p class="setup">From the time a message was due until its first copy arrived, after warm-up. A lost
message has no latency, so loss flatters a curve and replay raises it.</p>
<div id="percentiles" data-chart="${page.chartJson()}"></div>
@for(Table table : page.details())
@template.table(table = table)
@endfor
</main>
<script>$unsafe{page.scripts()}</script>
</body>
</html>
