import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { sum } from "d3-array";
import { answer, client } from "../api/client";
import type { Description, Pareto } from "../api/types";
import { spanAxis } from "../charts/axes";
import { ChartCard } from "../charts/ChartCard";
import { variantLook } from "../charts/palette";
import { Scatter, ShapeKey } from "../charts/Scatter";
import { formatCount } from "../format/quantities";
import { capitalized } from "../format/text";
import { pointChoices } from "../reports/addresses";
import { Loaded } from "../ui/Loaded";
import { cellName, placeLabel } from "./address";
import { CellTable } from "./CellTable";
import { MetricChoice } from "./MetricChoice";
import { levelOf } from "./plots";
import { useAddress } from "./useAddress";
import type { ViewProps } from "./views/props";

const STANDINGS = {
  front: { shape: "filled", words: "On the front" },
  beaten: { shape: "hollow", words: "Beaten in both" },
  excluded: { shape: "cross", words: "Kept off the front" },
} as const;

/** The cells that no other beats in both of two metrics. */
export function Front(view: ViewProps) {
  const { results, shown } = view;
  const [search] = useAddress();
  const known = (wanted?: string) => results.descriptions.metrics.find(({ name }) => name === wanted)?.name;
  const metrics = { against: known(search.x), metric: known(search.y) };
  const query = { ...metrics, at: pointChoices(shown), all_loads: search.loads === "all" };
  const done = sum(results.cells, (cell) => cell.runs_done);
  const found = useQuery({
    queryKey: ["pareto", shown.id, query, done],
    queryFn: () =>
      answer(
        shown.sideBySide
          ? client.GET("/api/v1/compare/pareto", { params: { query: { ...metrics, cells: shown.id } } })
          : client.GET("/api/v1/experiments/{id}/pareto", { params: { path: { id: shown.id }, query } }),
      ),
    enabled: done > 0,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  return done > 0 && <Loaded query={found}>{(pareto) => <Drawn {...view} pareto={pareto} />}</Loaded>;
}

const titled = ({ label, better }: Description) =>
  `${capitalized(label)} (${better === "higher" ? "higher" : "lower"} is better)`;

function Drawn({ results, columns, shown, pareto }: ViewProps & { pareto: Pareto }) {
  const [search, choose] = useAddress();
  const { metrics } = results.descriptions;
  const [x, y] = [pareto.x, pareto.y].map((wanted) => metrics.find(({ name }) => name === wanted));
  if (!x || !y) return null;

  const allLoads = search.loads === "all";
  const held = placeLabel({ point: pareto.held });
  const rivals = pareto.cells.flatMap((each, rank) => {
    const cell = results.cells[each.cell];
    return cell ? [{ ...each, cell, number: each.standing === "front" ? rank + 1 : undefined }] : [];
  });
  const dots = rivals.flatMap(({ cell, x, y, standing, caveat, number }) => {
    if (x === null || y === null) return [];
    const { color } = variantLook(results.variants.indexOf(cell.variant));
    const label = number?.toString();
    return { name: cellName(results, cell), caveat, color, x, y, shape: STANDINGS[standing].shape, label };
  });
  const limits = levelOf(
    rivals.map(({ cell }) => cell),
    y.name,
  );
  const axisOf = (axis: "x" | "y", { unit }: Description) =>
    spanAxis(
      [...dots, ...limits].flatMap((each) => each[axis] ?? []),
      unit,
    );
  const front = rivals.filter(({ standing }) => standing === "front");
  const excluded = rivals.filter(({ standing }) => standing === "excluded").length;
  const note = [
    `${front.length} of ${formatCount(rivals.length, "cell")}${held && ` at ${held}`}: no other is better in one and as good in the other.`,
    "Cells within each other’s intervals may swap.",
    excluded > 0 && `Kept off for overload, over 1% of the requests lost, or no value: ${excluded}.`,
    dots.length < rivals.length && `Only in the table: ${rivals.length - dots.length}.`,
  ];

  return (
    <ChartCard
      title="Pareto front"
      note={note.filter(Boolean).join(" ")}
      controls={
        <>
          <MetricChoice
            label="Up"
            metrics={metrics}
            chosen={y.name}
            onChoose={(name) => choose({ y: name })}
          />
          <MetricChoice
            label="Along"
            metrics={metrics}
            chosen={x.name}
            onChoose={(name) => choose({ x: name })}
          />
          {(held || allLoads) && (
            <label className="pick">
              <input
                type="checkbox"
                checked={allLoads}
                onChange={() => choose({ loads: allLoads ? undefined : "all" })}
              />
              Cells of every load
            </label>
          )}
        </>
      }
      source={
        dots.length > 1
          ? { ...shown, chart: "pareto", against: x.name, metric: y.name, all_loads: allLoads }
          : undefined
      }
      chart={
        <>
          <ul className="legend">
            {Object.values(STANDINGS).map(({ shape, words }) => (
              <li key={shape}>
                <ShapeKey shape={shape} /> {words}
              </li>
            ))}
            {columns.length > 1 &&
              columns.map(({ name, look }) => (
                <li key={`of ${name}`}>
                  <span className="swatch" style={{ background: look.color }} /> {name}
                </li>
              ))}
          </ul>
          <Scatter
            axes={{ x: axisOf("x", x), y: axisOf("y", y) }}
            titles={{ x: titled(x), y: titled(y) }}
            dots={dots}
            limits={limits}
          />
          {front.length > 0 && (
            <CellTable
              label="Cells on the front"
              results={results}
              metrics={[x, y]}
              rows={front.map((each) => ({ ...each, remark: each.caveat }))}
            />
          )}
        </>
      }
      table={
        <CellTable
          label="Cells by standing"
          results={results}
          metrics={[x, y]}
          rows={rivals.map((each) => ({
            ...each,
            remark: [STANDINGS[each.standing].words, each.caveat].filter(Boolean).join(": "),
          }))}
        />
      }
    />
  );
}
