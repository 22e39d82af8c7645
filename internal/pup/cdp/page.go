package cdp

import (
	"bytes"
	"encoding/base64"
)

// The Page, Inspector, Emulation and IO domains.
const (
	PageEnable               Command[None, None]                 = "Page.enable"
	PageGetFrameTree         Command[None, Frames]               = "Page.getFrameTree"
	PageNavigate             Command[Navigate, Navigated]        = "Page.navigate"
	PageReload               Command[None, None]                 = "Page.reload"
	PageStopLoading          Command[None, None]                 = "Page.stopLoading"
	PageClose                Command[None, None]                 = "Page.close"
	PageGetHistory           Command[None, History]              = "Page.getNavigationHistory"
	PageGoToHistoryEntry     Command[HistoryEntryID, None]       = "Page.navigateToHistoryEntry"
	PageCreateIsolatedWorld  Command[NewWorld, World]            = "Page.createIsolatedWorld"
	PageAddScript            Command[PageScript, None]           = "Page.addScriptToEvaluateOnNewDocument"
	PageHandleDialog         Command[DialogAnswer, None]         = "Page.handleJavaScriptDialog"
	PageInterceptFileChooser Command[Switch, None]               = "Page.setInterceptFileChooserDialog"
	PageGetLayoutMetrics     Command[None, LayoutMetrics]        = "Page.getLayoutMetrics"
	PageCaptureScreenshot    Command[Capture, Image]             = "Page.captureScreenshot"
	PagePrintToPDF           Command[Print, Stream]              = "Page.printToPDF"
	PageStartRecording       Command[Recording, Stream]          = "Page.startScreenRecording"
	PageStopRecording        Command[None, Stream]               = "Page.stopScreenRecording"
	PageStartScreencast      Command[Screencast, None]           = "Page.startScreencast"
	PageStopScreencast       Command[None, None]                 = "Page.stopScreencast"
	PageAckScreencastFrame   Command[ScreencastFrameID, None]    = "Page.screencastFrameAck"
	PageScreencastFrame      Event[ScreencastFrame]              = "Page.screencastFrame"
	PageFrameAttached        Event[FrameEvent]                   = "Page.frameAttached"
	PageFrameDetached        Event[FrameEvent]                   = "Page.frameDetached"
	PageRequestedNavigation  Event[FrameEvent]                   = "Page.frameRequestedNavigation"
	PageStartedNavigating    Event[FrameEvent]                   = "Page.frameStartedNavigating"
	PageNavigatedWithin      Event[FrameEvent]                   = "Page.navigatedWithinDocument"
	PageStoppedLoading       Event[FrameEvent]                   = "Page.frameStoppedLoading"
	PageFrameNavigated       Event[FrameTree]                    = "Page.frameNavigated"
	PageContentLoaded        Event[None]                         = "Page.domContentEventFired"
	PageLoaded               Event[None]                         = "Page.loadEventFired"
	PageWindowOpen           Event[None]                         = "Page.windowOpen"
	PageFileChooserOpened    Event[FileChooser]                  = "Page.fileChooserOpened"
	PageDialogOpening        Event[Dialog]                       = "Page.javascriptDialogOpening"
	PageDialogClosed         Event[None]                         = "Page.javascriptDialogClosed"
	InspectorEnable          Command[None, None]                 = "Inspector.enable"
	InspectorCrashed         Event[None]                         = "Inspector.targetCrashed"
	InspectorReloaded        Event[None]                         = "Inspector.targetReloadedAfterCrash"
	EmulationSetFocus        Command[Switch, None]               = "Emulation.setFocusEmulationEnabled"
	EmulationSetMetrics      Command[DeviceMetrics, None]        = "Emulation.setDeviceMetricsOverride"
	EmulationClearMetrics    Command[None, None]                 = "Emulation.clearDeviceMetricsOverride"
	EmulationSetTouch        Command[Switch, None]               = "Emulation.setTouchEmulationEnabled"
	EmulationSetUserAgent    Command[UserAgent, None]            = "Emulation.setUserAgentOverride"
	EmulationSetMedia        Command[Media, None]                = "Emulation.setEmulatedMedia"
	IORead                   Command[StreamHandle, StreamedData] = "IO.read"
	IOClose                  Command[StreamHandle, None]         = "IO.close"
)

// Switch turns a feature on or off.
type Switch struct {
	Enabled bool `json:"enabled"`
}

// Frames is the answer to PageGetFrameTree.
type Frames struct {
	FrameTree FrameTree `json:"frameTree"`
}

// FrameTree is a frame and those of its descendants that share its process.
type FrameTree struct {
	Frame struct {
		ID             string `json:"id"`
		ParentID       string `json:"parentId"`
		LoaderID       string `json:"loaderId"`
		URL            string `json:"url"`
		SecurityOrigin string `json:"securityOrigin"`
		URLFragment    string `json:"urlFragment"`
		UnreachableURL string `json:"unreachableUrl"`
	} `json:"frame"`
	ChildFrames []FrameTree `json:"childFrames"`
}

// FrameEvent holds the members that the events of a frame's life have between them.
type FrameEvent struct {
	FrameID       string `json:"frameId"`
	ParentFrameID string `json:"parentFrameId"`
	LoaderID      string `json:"loaderId"`
	URL           string `json:"url"`
	Reason        string `json:"reason"`
	Disposition   string `json:"disposition"`
}

// Navigate asks for a URL to be loaded.
type Navigate struct {
	URL      string `json:"url"`
	Referrer string `json:"referrer,omitempty"`
}

// Navigated arrives once a navigation has committed or failed.
type Navigated struct {
	LoaderID   string `json:"loaderId"`
	ErrorText  string `json:"errorText"`
	IsDownload bool   `json:"isDownload"`
}

// History is a tab's back and forward list.
type History struct {
	CurrentIndex int `json:"currentIndex"`
	Entries      []struct {
		ID int `json:"id"`
	} `json:"entries"`
}

// HistoryEntryID names an entry of a History.
type HistoryEntryID struct {
	EntryID int `json:"entryId"`
}

// NewWorld asks for a script context that the page's own scripts cannot see.
type NewWorld struct {
	FrameID   string `json:"frameId"`
	WorldName string `json:"worldName"`
}

// PageScript is run in every new document, and with RunImmediately in the present ones too.
type PageScript struct {
	Source         string `json:"source"`
	WorldName      string `json:"worldName,omitempty"`
	RunImmediately bool   `json:"runImmediately"`
}

// World is a script context.
type World struct {
	ExecutionContextID int `json:"executionContextId"`
}

// FileChooser announces an intercepted file dialog.
type FileChooser struct {
	FrameID       string `json:"frameId"`
	Mode          string `json:"mode"`
	BackendNodeID int    `json:"backendNodeId"`
}

// Dialog is an alert, confirm, prompt or beforeunload box.
type Dialog struct {
	Type          string `json:"type"`
	Message       string `json:"message"`
	DefaultPrompt string `json:"defaultPrompt,omitempty"`
}

// DialogAnswer closes a Dialog.
type DialogAnswer struct {
	Accept     bool   `json:"accept"`
	PromptText string `json:"promptText"`
}

// LayoutMetrics gives the page's size and the part of it in view, in CSS pixels.
type LayoutMetrics struct {
	Content  Clip `json:"cssContentSize"`
	Viewport struct {
		PageX        float64 `json:"pageX"`
		PageY        float64 `json:"pageY"`
		ClientWidth  float64 `json:"clientWidth"`
		ClientHeight float64 `json:"clientHeight"`
	} `json:"cssVisualViewport"`
}

// Clip is a rectangle of the page in CSS pixels.
type Clip struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Scale  float64 `json:"scale"`
}

// Capture asks for a PNG of the viewport, or of Clip.
type Capture struct {
	Clip                  *Clip `json:"clip,omitempty"`
	CaptureBeyondViewport bool  `json:"captureBeyondViewport,omitempty"`
	OptimizeForSpeed      bool  `json:"optimizeForSpeed"`
}

// Image is an encoded picture.
type Image struct{ Data []byte }

// UnmarshalJSON cuts the data out of its object, since parsing it as a JSON string takes ten times as long.
func (i *Image) UnmarshalJSON(body []byte) (err error) {
	encoded := bytes.TrimSuffix(bytes.TrimPrefix(body, []byte(`{"data":"`)), []byte(`"}`))
	i.Data, err = base64.StdEncoding.AppendDecode(nil, encoded)
	return err
}

// Print asks for a PDF. Paper is in inches.
type Print struct {
	Landscape         bool    `json:"landscape"`
	PrintBackground   bool    `json:"printBackground"`
	PreferCSSPageSize bool    `json:"preferCSSPageSize"`
	PaperWidth        float64 `json:"paperWidth"`
	PaperHeight       float64 `json:"paperHeight"`
	TransferMode      string  `json:"transferMode"`
}

// Recording asks the browser to encode a video of the page.
type Recording struct {
	MaxWidth  int `json:"maxWidth"`
	MaxHeight int `json:"maxHeight"`
}

// Screencast asks for a picture whenever the page changes.
type Screencast struct {
	Format  string `json:"format"`
	Quality int    `json:"quality"`
}

// ScreencastFrameID names a ScreencastFrame.
type ScreencastFrameID struct {
	ID int `json:"sessionId"`
}

// ScreencastFrame is one picture of a Screencast.
type ScreencastFrame struct {
	ScreencastFrameID
	Data []byte `json:"data"`
}

// DeviceMetrics overrides the viewport.
type DeviceMetrics struct {
	Width             int     `json:"width"`
	Height            int     `json:"height"`
	DeviceScaleFactor float64 `json:"deviceScaleFactor"`
	Mobile            bool    `json:"mobile"`
}

// UserAgent overrides the User-Agent; empty restores it.
type UserAgent struct {
	UserAgent string `json:"userAgent"`
}

// Media overrides CSS media features.
type Media struct {
	Features []Pair `json:"features"`
}

// Pair is a media feature or an HTTP header.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Stream names data to be fetched with Copy.
type Stream struct {
	Stream string `json:"stream"`
}

// StreamHandle asks for the next Size bytes of a Stream.
type StreamHandle struct {
	Handle string `json:"handle"`
	Size   int    `json:"size,omitempty"`
}

// StreamedData is one piece of a Stream.
type StreamedData struct {
	Data          string `json:"data"`
	Base64Encoded bool   `json:"base64Encoded"`
	EOF           bool   `json:"eof"`
}
