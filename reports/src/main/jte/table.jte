@import dev.fanoutbench.reports.page.Table
@import dev.fanoutbench.reports.render.Views
@import java.util.List
@param Table table
<p class="note">${table.note()}</p>
<div class="scroll" tabindex="0">
<table>
  <thead><tr>
    @for(int i = 0; i < table.header().size(); i++)
    <th scope="col" class="${Views.style(table, i, "")}">${table.header().get(i)}</th>
    @endfor
  </tr></thead>
  <tbody>
    @for(List<String> row : table.rows())
    <tr>
      @for(int i = 0; i < row.size(); i++)
      <td class="${Views.style(table, i, row.get(i))}">${row.get(i)}</td>
      @endfor
    </tr>
    @endfor
  </tbody>
</table>
</div>
