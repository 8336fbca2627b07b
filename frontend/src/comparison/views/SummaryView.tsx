import { CellDemands } from "../../calibration/Demands";
import { FidelityLinks } from "../../fidelity/FidelityLinks";
import { CellReplayErrors } from "../../fitting/ReplayError";
import { Cheapest } from "../Cheapest";
import { Expectations } from "../Expectations";
import { LeastEnergy } from "../LeastEnergy";
import { Metrics } from "../Metrics";
import { Origins } from "../Origins";
import { Overview } from "../Overview";
import { Settings } from "../Settings";
import { Tail } from "../Tail";
import { Verdicts } from "../Verdicts";
import type { ViewProps } from "./props";

/** With more variants, their verdicts cannot be taken in at once. */
const MOST_WITHOUT_OVERVIEW = 3;

export function SummaryView(view: ViewProps) {
  const { results, columns, live, shown } = view;
  const winners = (
    <>
      <Cheapest results={results} columns={columns} />
      <LeastEnergy results={results} columns={columns} />
    </>
  );
  const calibrated = columns.some(({ cell }) => cell.calibration.length > 0);
  const replayErrors = <CellReplayErrors {...view} />;
  return (
    <>
      {/* It grows with every finished cell, so until the end it stands where it pushes nothing. */}
      {!live && winners}
      <Verdicts at={shown} results={results} columns={columns} live={live} />
      <CellDemands {...view} />
      {calibrated && replayErrors}
      {shown.sideBySide && <Settings columns={columns} />}
      {columns.length > MOST_WITHOUT_OVERVIEW && (
        <Overview columns={columns} descriptions={results.descriptions} />
      )}
      <Expectations results={results} columns={columns} />
      <div className="columns">
        <div className="by-content">
          <Metrics columns={columns} results={results} />
        </div>
        <div>
          <Tail {...view} />
        </div>
      </div>
      {!calibrated && replayErrors}
      <Origins {...view} />
      {view.experiment && <FidelityLinks id={view.experiment.id} />}
      {live && winners}
    </>
  );
}
