// What each extra thread of a scan runs.
import { summariseInWorker } from "../../history/summarise.ts";
import { SUMMARISER } from "./summariser.ts";

summariseInWorker(SUMMARISER);
