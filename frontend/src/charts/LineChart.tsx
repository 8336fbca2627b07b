import { least } from "d3-array";
import { area, line } from "d3-shape";
import { NO_VALUE } from "../format/quantities";
import { Frame, marginFor, type ToPixels } from "./Frame";
import { spread, textWidth } from "./layout";
import { Legend, LineKey } from "./Legend";
import { stops, type Limit, type Line, type Plot, type Point } from "./lines";
import { usePointed } from "./usePointed";
import { useWidth } from "./useWidth";

const TOP = 12;
const BELOW = 26;
const LABEL_HEIGHT = 14;
const LONGEST_NAME = 16;
const WIDTH_FOR_NAMES = 460;
const MOST_NAMES = 7;
const MOST_DOTS = 16;
const SPAN = 9;

interface Props {
  plot: Plot;
  height: number;
  /** Name the lines: at their ends if there is room, and in a legend if not. */
  named?: boolean;
}

export function LineChart({ plot, height, named = false }: Props) {
  const { title, lines, limits = [], spans = [] } = plot;
  const [ref, width] = useWidth();

  const namesAtEnds =
    named &&
    width >= WIDTH_FOR_NAMES &&
    lines.length <= MOST_NAMES &&
    lines.every(({ name }) => name.length <= LONGEST_NAME);
  const names = namesAtEnds ? lines.map(({ name }) => name) : [];
  const left = marginFor(plot.y);
  const right = width - Math.max(0, ...names.map(textWidth)) - 22;
  const bottom = height - BELOW;
  const floor = bottom - (spans.length > 0 ? SPAN * (spans.length + 1) : 0);
  const x: ToPixels = (value) => left + plot.x.place(value) * (right - left);
  const y: ToPixels = (value) => floor - plot.y.place(value) * (floor - TOP);

  const ends = lines.map(({ points }) => y(points.findLast((point) => point.y !== null)?.y ?? 0));
  const nameHeights = spread(ends, LABEL_HEIGHT, bottom);

  const { pointed, handlers, announced } = usePointed(stops(lines), (stop, at) => Math.abs(x(stop) - at));
  const choose = () => pointed !== undefined && plot.onChoose?.(pointed);

  return (
    <div ref={ref} className="line-chart">
      <svg
        width={width}
        height={height}
        role="img"
        aria-label={`${title} by ${plot.across}`}
        {...handlers}
        cursor={plot.onChoose && "pointer"}
        // A finger taps to read.
        onClick={({ nativeEvent }) => (nativeEvent as PointerEvent).pointerType !== "touch" && choose()}
        onKeyDown={(event) => (event.key === "Enter" ? choose() : handlers.onKeyDown(event))}
      >
        <Frame axes={plot} {...{ x, y, left, right, bottom }} />
        {spans.map((span, place) => (
          <g
            key={place}
            className="span"
            stroke={span.color}
            transform={`translate(0 ${floor + SPAN * (place + 1)})`}
          >
            <line x1={x(span.low)} x2={x(span.high)} />
            <line x1={x(span.x)} x2={x(span.x)} y1={-3.5} y2={3.5} />
          </g>
        ))}
        {lines.map((each, place) => (
          <Stroke
            key={each.name}
            {...each}
            x={x}
            y={y}
            shift={(place - (lines.length - 1) / 2) * Math.min(8, 24 / lines.length)}
          />
        ))}
        {limits.map((limit) => (
          <LimitMark key={`${limit.x} ${limit.y}`} limit={limit} {...{ x, y, left, right }} />
        ))}
        {names.map((name, index) => (
          <g key={index} transform={`translate(${right} ${nameHeights[index] ?? 0})`}>
            <circle cx={10} r={3} fill={lines[index]?.look.color} />
            <text className="name" x={18} dy="0.32em">
              {name}
            </text>
          </g>
        ))}
        {pointed !== undefined && (
          <line className="axis" x1={x(pointed)} x2={x(pointed)} y1={TOP} y2={bottom} />
        )}
      </svg>
      <div {...announced}>
        {pointed !== undefined && (
          <Readout
            plot={plot}
            at={pointed}
            side={x(pointed) > width / 2 ? { left } : { right: width - right }}
          />
        )}
      </div>
      {named && !namesAtEnds && <Legend lines={lines} />}
    </div>
  );
}

/** `shift` sets the marks at the top edge side by side, so that none hides another. */
function Stroke({ look, points, x, y, shift }: Line & { x: ToPixels; y: ToPixels; shift: number }) {
  const path = line<Point>(
    (point) => x(point.x),
    (point) => y(point.y ?? 0),
  ).defined((point) => point.y !== null);
  const band = area<Point>(
    (point) => x(point.x),
    (point) => y(point.interval?.[0] ?? 0),
    (point) => y(point.interval?.[1] ?? 0),
  ).defined((point) => point.interval !== undefined);
  return (
    <g fill={look.color}>
      <path className="band" d={band(points) ?? undefined} />
      <path
        className="stroke"
        d={path(points) ?? undefined}
        stroke={look.color}
        strokeDasharray={look.dash}
      />
      {points.map((point) =>
        point.y === null
          ? point.offChart && <path key={point.x} d={`M${x(point.x) + shift} ${TOP - 7}l5 9h-10z`} />
          : (points.length <= MOST_DOTS || point.caveat) && (
              <circle
                key={point.x}
                cx={x(point.x)}
                cy={y(point.y)}
                r={3}
                {...(point.caveat && { className: "doubtful", stroke: look.color })}
              />
            ),
      )}
    </g>
  );
}

export function LimitMark(props: { limit: Limit; x: ToPixels; y: ToPixels; left: number; right: number }) {
  const { limit, x, y, left, right } = props;
  const at = limit.x === undefined ? left : x(limit.x);
  const onLeft = at - left < 0.35 * (right - left);
  return (
    <g className="limit" transform={`translate(${at} ${y(limit.y)})`}>
      {limit.x === undefined ? (
        <path d={`M0 0h${right - left}`} strokeDasharray="2 3" />
      ) : (
        <path d="M-9 0h18M0 0l-4 -6h8z" />
      )}
      <text x={onLeft ? 13 : -13} y={limit.x === undefined ? -5 : 0} textAnchor={onLeft ? "start" : "end"}>
        {limit.label}
      </text>
    </g>
  );
}

/** Each line's value, and its interval, where the pointer or the arrow keys are. */
function Readout({ plot, at, side }: { plot: Plot; at: number; side: { left: number } | { right: number } }) {
  return (
    <div className="readout" style={side}>
      <strong>{plot.x.format(at)}</strong>
      {plot.lines.map(({ name, look, points }) => {
        // Lines need not share their stops, but none is read beyond its ends.
        const reaches = points.some(({ x }) => x >= at) && (!plot.spans || points.some(({ x }) => x <= at));
        const nearest = reaches ? least(points, (point) => Math.abs(point.x - at)) : undefined;
        const ends = new Set(nearest?.interval?.map(plot.y.format));
        return (
          <div key={name}>
            <LineKey look={look} />
            <span className="clipped">{name}</span>
            <b>{nearest?.y == null ? (nearest?.offChart ?? NO_VALUE) : plot.y.format(nearest.y)}</b>
            <small>
              {[ends.size > 1 && [...ends].join(" to "), nearest?.caveat].filter(Boolean).join(", ")}
            </small>
          </div>
        );
      })}
    </div>
  );
}
