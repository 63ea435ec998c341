import { connect } from "./api.js";
import { startMessageList } from "./chat/list.js";
import { startComposer } from "./composer/composer.js";
import { startLayout } from "./layout.js";
import { startControls } from "./panel/controls.js";
import { startTour } from "./panel/tour.js";
import { startSidebar } from "./sidebar.js";
import { startVoice } from "./voice.js";

startLayout();
startSidebar();
startVoice();
startMessageList();
startComposer();
startControls();
startTour();
connect();
