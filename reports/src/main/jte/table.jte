@import dev.fanoutbench.reports.render.Table
@import java.util.List
@param Table table
<h2>${table.title()}</h2>
<div class="scroll">
<table>
  <thead><tr>
    @for(int i = 0; i < table.header().size(); i++)
    <th scope="col" class="${table.isText(i) ? "text" : "number"}">${table.header().get(i)}</th>
    @endfor
  </tr></thead>
  <tbody>
    @for(List<String> row : table.rows())
    <tr>
      @for(int i = 0; i < row.size(); i++)
      <td class="${table.isText(i) ? "text" : "number"}">${row.get(i)}</td>
      @endfor
    </tr>
    @endfor
  </tbody>
</table>
</div>
