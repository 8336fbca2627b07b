import { Link } from "@tanstack/react-router";
import type { Cell } from "../api/types";
import { partColor } from "../charts/palette";
import { totalOf } from "../charts/parts";
import { Bar, SliceLegend } from "../charts/StackedBars";
import { originsOf, referenceTo } from "../comparison/address";
import type { ViewProps } from "../comparison/views/props";
import { formatBare, formatNumber, formatShare, scaleFor, type Scale } from "../format/quantities";
import { Card, Empty } from "../ui/Page";
import { ColumnNames, Table } from "../ui/Table";
import { useFold } from "../ui/useFold";
import "./calibration.css";

type Demand = Cell["calibration"][number];

const SERVICES_AT_FIRST = 10;

const SLICES = [
  { label: "CPU", help: "Work on a core. The load that a service can take follows from it." },
  { label: "Waiting", help: "Time that holds no core, such as the network or an untraced store." },
  {
    label: "Queueing",
    help: "Waiting for a core during the recording. A replay takes it out, and adds its own.",
  },
].map((slice, place) => ({ ...slice, color: partColor(place), names: [slice.label] }));

const partsOf = (each: Demand) => ({
  CPU: each.cpu_time_s,
  Waiting: each.waiting_s,
  Queueing: each.queueing_s,
});

/** What a calibration found, for each variant at the point shown; nothing for any other experiment. */
export function CellDemands({ results, columns, experiment, live }: ViewProps) {
  return columns
    .filter(({ cell }) => cell.calibration.length > 0)
    .map(({ name, cell }) => {
      const title = columns.length > 1 ? `Calibration: ${name}` : "Calibration";
      const place = results.cells.indexOf(cell);
      const origin = experiment ? { experiment: experiment.id, cell: place } : originsOf(results)?.[place];
      const use = origin && !live && (
        <Link to="/edit" search={{ calibration: referenceTo(origin) }} className="button primary">
          Ask a question with these times
        </Link>
      );
      return (
        <Card
          key={name}
          title={title}
          note="The mean time of one call, without that of its callees. Intervals are 95%, over the runs."
        >
          <Demands label={title} demands={cell.calibration} />
          {use && <div className="actions">{use}</div>}
        </Card>
      );
    });
}

/** In place of advice: each changed deployment would be fitted to the same recorded times again. */
export function NoAdvice() {
  return (
    <Empty title="A calibration only replays what was recorded">
      <p>On the summary, choose “Ask a question with these times”. That experiment takes advice.</p>
    </Empty>
  );
}

function Demands({ label, demands }: { label: string; demands: Demand[] }) {
  const { shown, toggle } = useFold(demands, "services", (_, place) => place < SERVICES_AT_FIRST);
  const totals = shown.map((each) => totalOf(partsOf(each)));
  const scale = scaleFor("s", totals);
  const times = ["Recorded", "CPU", "Waiting", "Queueing"].map((name) => `${name} (${scale.symbol})`);
  return (
    <>
      <Table label={label} className="numbers demands">
        <ColumnNames names={["Service", "Calls a request", ...times, "Utilization", "One call"]} />
        <tbody>
          {shown.map((each) => (
            <tr key={each.name}>
              <th scope="row" title={each.name}>
                <span className="clipped">{each.name}</span>
                <small>
                  {each.cpu_measured ? "CPU use given" : "From the trace alone"}
                  {each.cpu_growth != null && `; grows as load^${formatNumber(each.cpu_growth)}`}
                </small>
              </th>
              <td>{formatNumber(each.calls_per_request)}</td>
              <Time value={each.recorded_s} scale={scale} />
              <Time value={each.cpu_time_s} interval={each.cpu_time_interval} scale={scale} />
              <Time value={each.waiting_s} scale={scale} />
              <Time value={each.queueing_s} interval={each.queueing_interval} scale={scale} />
              <td>{formatShare(each.utilization)}</td>
              <td>
                <Bar values={partsOf(each)} unit="s" slices={SLICES} longest={Math.max(...totals)} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      {toggle}
      <SliceLegend slices={SLICES} />
    </>
  );
}

function Time({ value, interval, scale }: { value: number; interval?: number[] | null; scale: Scale }) {
  const [low, high] = (interval ?? []).map((end) => formatBare(end, scale));
  return (
    <td>
      {formatBare(value, scale)}
      {low !== high && (
        <small>
          {low} to {high}
        </small>
      )}
    </td>
  );
}
