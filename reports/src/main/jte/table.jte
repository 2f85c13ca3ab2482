@import dev.fanoutbench.reports.view.Table
@import dev.fanoutbench.reports.render.TemplateRenderer
@import java.util.List
@param Table table
<p class="note">${table.note()}</p>
<div class="scroll" tabindex="0" role="group" aria-label="${table.title()}">
<table>
  <thead><tr>
    @for(int i = 0; i < table.header().size(); i++)
    <th scope="col" class="${TemplateRenderer.cellClass(table, i, "")}">${table.header().get(i)}</th>
    @endfor
  </tr></thead>
  <tbody>
    @for(int number = 0; number < table.rows().size(); number++)
    !{List<String> row = table.rows().get(number);}
    <tr>
      @for(int i = 0; i < row.size(); i++)
      @if(table.link(number, i).isEmpty())
      <td class="${TemplateRenderer.cellClass(table, i, row.get(i))}">${row.get(i)}</td>
      @else
      <td class="${TemplateRenderer.cellClass(table, i, row.get(i))}"><a href="${table.link(number, i)}">${row.get(i)}</a></td>
      @endif
      @endfor
    </tr>
    @endfor
  </tbody>
</table>
</div>
