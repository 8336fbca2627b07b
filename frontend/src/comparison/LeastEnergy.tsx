import type { Results } from "../api/types";
import { Card } from "../ui/Page";
import type { Column } from "./columns";

/** For each load that the point shown belongs to. */
export function LeastEnergy({ results, columns }: { results: Results; columns: Column[] }) {
  const isHere = (place: number) => columns.some(({ cell }) => cell === results.cells[place]);
  return results.least_energy
    .filter(({ rivals }) => rivals.some(isHere))
    .map(({ rivals, sentence, evidence }) => (
      <Card key={rivals[0]} title="Least energy">
        <p className="sentence">{sentence}</p>
        {evidence && <p className="evidence">{evidence}</p>}
      </Card>
    ));
}
