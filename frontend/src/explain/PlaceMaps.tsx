import { useQueries } from "@tanstack/react-query";
import { groups, max, range } from "d3-array";
import { linearAxis } from "../charts/axes";
import { ChartCard } from "../charts/ChartCard";
import { HeatKey } from "../charts/HeatMap";
import { useAddress } from "../comparison/useAddress";
import type { ViewProps } from "../comparison/views/props";
import { formatNumber, formatValue } from "../format/quantities";
import { capitalized } from "../format/text";
import { Choice } from "../ui/Choice";
import { Loaded } from "../ui/Loaded";
import { Card } from "../ui/Page";
import { ColumnNames, Table } from "../ui/Table";
import { PlaceMap } from "./PlaceMap";
import { heatMapsQuery, sidesOf, type HeatMap } from "./queries";
import "./explain.css";

const [AS_LAID_OUT, BUSIEST_FIRST] = ["as laid out", "busiest first"];
const MOST_TABLE_ROWS = 200;

/** Of one replication, since a mean over several would smear what is hot in each. */
export function PlaceMaps({ results, experiment, measured }: ViewProps) {
  const [search, choose] = useAddress();
  const sides = experiment ? sidesOf(results, measured) : [];
  const replications = range(max(sides, ({ cell }) => cell.runs_done) ?? 0).map((place) => String(place + 1));
  const replication = replications.find((each) => each === search.replication) ?? "1";
  const order = search.places === BUSIEST_FIRST ? BUSIEST_FIRST : AS_LAID_OUT;
  const queries = useQueries({ queries: sides.map((side) => heatMapsQuery(side, Number(replication))) });
  const maps = sides.flatMap(
    ({ name }, place) => queries[place]?.data?.items.map((map) => ({ name, map })) ?? [],
  );
  // With few runs done, a variant may lack this one while the others have it.
  const missing = queries.find(({ data }) => !data);
  if (missing && maps.length === 0) {
    return (
      <Card title="By place">
        <Loaded query={missing}>{() => null}</Loaded>
      </Card>
    );
  }
  return groups(maps, ({ map }) => map.description.name).map(([key, alike]) => {
    const first = alike.find(({ map }) => map.places.length > 1 && map.window_s > 0)?.map;
    if (!first) return null;
    const { label, help, unit } = first.description;
    const scale = linearAxis(max(alike, ({ map }) => max(map.values, (row) => max(row))) ?? 0, unit);
    const caption = (name: string, { places, noun }: HeatMap) =>
      `${name}: ${formatNumber(places.length)} ${places.length > 1 ? noun.replace(/^\S+/, "$&s") : noun}`;
    return (
      <ChartCard
        key={key}
        title={capitalized(label) + (key.startsWith("utilization.") ? " by place" : "")}
        note={`${help} One run of each variant.`}
        source={undefined}
        controls={
          <>
            <Choice
              label="Places"
              options={[AS_LAID_OUT, BUSIEST_FIRST]}
              chosen={order}
              onChoose={(places) => choose({ places })}
            />
            {replications.length > 1 && (
              <Choice
                label="Replication"
                options={replications}
                chosen={replication}
                onChoose={(value) => choose({ replication: value, request: undefined })}
              />
            )}
          </>
        }
        chart={
          <>
            <div className="halves">
              {alike.map(({ name, map }) => (
                <PlaceMap
                  key={name}
                  title={caption(name, map)}
                  map={map}
                  order={placesIn(map, order)}
                  scale={scale}
                />
              ))}
            </div>
            <HeatKey scale={scale} />
          </>
        }
        table={alike.map(({ name, map }) => (
          <figure key={name}>
            <figcaption>
              {caption(name, map)}
              {map.places.length > MOST_TABLE_ROWS && `, the first ${MOST_TABLE_ROWS}`}
            </figcaption>
            <Table label={caption(name, map)} className="numbers">
              <ColumnNames names={["Place", "Mean", "Busiest period"]} />
              <tbody>
                {placesIn(map, order)
                  .slice(0, MOST_TABLE_ROWS)
                  .map((place) => (
                    <tr key={place}>
                      <th scope="row">{map.places[place]}</th>
                      <td>{formatValue(map.means[place], unit)}</td>
                      <td>{formatValue(max(map.values[place] ?? []), unit)}</td>
                    </tr>
                  ))}
              </tbody>
            </Table>
          </figure>
        ))}
      >
        {missing?.error && <p className="note">{missing.error.message}</p>}
      </ChartCard>
    );
  });
}

function placesIn({ means }: HeatMap, order: string): number[] {
  const places = range(means.length);
  return order === BUSIEST_FIRST ? places.sort((a, b) => (means[b] ?? 0) - (means[a] ?? 0)) : places;
}
