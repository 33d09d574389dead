---@meta

---Motion: a clip, an emote or a gait.
---@class limber.Clip
---@field duration number Seconds. It is known for written and imported clips.

---What can be keyed on a joint, a limb, `body`, `face` or `morphs`.
---@class limber.Channels
---@field rotation? limber.AnimatedRotation An orientation, blended by the shortest arc.
---@field rx? limber.AnimatedNumber Negative swings a limb forward.
---@field ry? limber.AnimatedNumber
---@field rz? limber.AnimatedNumber Positive swings a limb outward.
---@field position? limber.AnimatedPoint On a limb: moves its planted foot or touching hand, in limb lengths.
---@field x? limber.AnimatedNumber
---@field y? limber.AnimatedNumber
---@field z? limber.AnimatedNumber
---@field scale? limber.AnimatedScale A factor.
---@field space? "figure"|"local" The axes to use: the figure's at rest (the default), or the bone's own.
---@field stretch? limber.AnimatedNumber Folds a limb: 0 is fully bent, and 1 is straight.
---@field reach? limber.AnimatedNumber A factor on a limb's length.
---@field swivel? limber.AnimatedNumber Degrees that an elbow or knee turns outward.
---@field plant? limber.AnimatedNumber|boolean Whether a leg keeps its foot on the ground.
---@field touch? limber.AnimatedName|false The socket that a limb's tip rests on.
---@field expression? limber.AnimatedName
---@field tilt? limber.AnimatedNumber Body: degrees forward.
---@field turn? limber.AnimatedNumber Body: degrees to its left.
---@field roll? limber.AnimatedNumber Body: degrees to its right.
---@field sway? limber.AnimatedNumber Body: leg lengths to its left.
---@field lift? limber.AnimatedNumber Body: leg lengths up.
---@field lunge? limber.AnimatedNumber Body: leg lengths forward.
---@field squash? limber.AnimatedNumber Body: the share of its height lost, keeping volume.
---@field [string] any A dial (a named number, such as a blend shape's weight) of `face` or `morphs`.

---Targets and their channels, or the name of an expression. `_LR` stands for both sides.
---@alias limber.Pose table<string, limber.Channels|string>
---@alias limber.Tracks table<string, limber.Channels|limber.AnimatedName>

---@class (exact) limber.PoseKey: limber.Strict
---@field [1] number The time in seconds.
---@field [2] limber.Pose
---@field ease? limber.Ease

---@class (exact) limber.Poses: limber.Strict
---@field [integer] limber.PoseKey
---@field interpolate? limber.Interpolation
---@field ease? limber.Ease
---@field closed? boolean

---Its fields apply in this order.
---@class limber.Playback: limber.Strict
---@field mirror? boolean Swaps left and right.
---@field trim? { start?: number, stop?: number } Keeps that span, in seconds.
---@field speed? number A factor.
---@field reverse? boolean Plays it backward.
---@field ping_pong? boolean Plays it forward and then back.
---@field times? number How often the `sustain` section plays, or the whole clip if it has none.
---@field loop? boolean Repeats it, instead of holding its ends.
---@field step? number Frames that each pose is held for: 2 is on twos.

---A figure, measured for a stage. On the stage its portrait fills a square from -0.5 to 0.5, with z toward the viewer.
---@class limber.Subject
---@field figure limber.Figure
---@field kind "humanoid"|"bust"|"animation"|"still" A humanoid's portrait is its head and shoulders, and any other's is all of it.
---@field is_flat boolean Whether it is a drawing.
---@field head number[] The middle of its head.
---@field radius number[] Half the width and height of its head.
---@field top number The height of the top of its head.
---@field front number The z of its nearest point.
---@field back number The z of its farthest point.
---@field arm? number The length of a humanoid's arm.
---@field eyes number[] The x and y between its eyes, and the distance from one to the other.
---@field origin number[] The middle of the square, in the figure's own space.
---@field size number The side of the square in meters.
---@field words? string The actor's `words`, or else `--caption`. A stage that reads them must show them.

---Its fields move the figure on the stage, within its actor's box. It keeps the clip's own time.
---@class (exact) limber.Stage: limber.Strict
---@field [integer] limber.Things Props and text, placed on the stage.
---@field position? limber.AnimatedPoint
---@field rotation? limber.AnimatedRotation
---@field rx? limber.AnimatedNumber
---@field ry? limber.AnimatedNumber
---@field rz? limber.AnimatedNumber
---@field scale? limber.AnimatedScale
---@field flip? limber.AnimatedBoolean
---@field visible? limber.AnimatedBoolean
---@field tint? limber.AnimatedText
---@field pivot? limber.Point What it turns and scales about; by default the middle of the square's bottom edge.
---@field finish? limber.Finish For the figure alone. A mask is measured on the stage.
---@field warp? fun(x: number, y: number, t: number): number, number For a point of the square, the point that it takes its color from.
---@field play? limber.Clip What the figure plays, in place of the clip's own keys.
---@field show? (string|limber.Point)[] What the camera takes in, from the front: points, joints with all below them, and `"face"`.
---@field chat? boolean Gives the shot bolder lines, and starts its loop on the poster.

---@class (exact) limber.ClipOptions: limber.Playback
---@field [1]? limber.Clip A clip to play differently, instead of tracks or poses.
---@field duration? number Seconds; by default, until the last key.
---@field tracks? limber.Tracks A separate curve for each channel.
---@field poses? limber.Poses Whole poses at given times.
---@field events? [number, string][] Named moments, as times and names, for sprite sheets and the timeline.
---@field sustain? { start: number, stop: number } The section that repeats when the clip is made to last longer.
---@field lag? table<string, number> Seconds by which a target trails the rest.
---@field poster? number The time used for a still picture of the clip.
---@field stage? fun(subject: limber.Subject): limber.Stage Moves the whole figure and sets props around it, when the clip is an actor's `play`.
---@field optional? boolean Skips anything that the humanoid lacks, instead of raising an error.

---Keyed motion, from tracks or poses; or another clip, played differently.
---@param options limber.ClipOptions
---@return limber.Clip
function clip(options) end

---@class (exact) limber.EmoteOptions: limber.ClipOptions
---@field owns? string[] Limbs or joints that play only this emote, and not the motion beneath it.
---@field avoid? boolean Keeps hands out of the head and torso, and the seat out of the floor.
---@field cartoon? boolean Lets each figure take its own share of the `scale` and `reach`, and fits the rest to its size and girth.

---A clip that starts from standing, keeps feet planted, and adds to the motion beneath it.
---@param options limber.EmoteOptions
---@return limber.Clip
function emote(options) end

---@class (exact) limber.SequenceOptions: limber.Playback
---@field [integer] limber.Clip
---@field fade? number Seconds by which each overlaps the next.

---Plays clips one after another.
---@param options limber.SequenceOptions
---@return limber.Clip
function sequence(options) end

---@class (exact) limber.Layer: limber.Playback
---@field [1] limber.Clip
---@field start? number Seconds into the shot.
---@field stop? number An early stop interrupts the clip. A late one repeats its `sustain` section.
---@field fade? limber.Fade Seconds to fade in and out; 0.1 by default.
---@field weight? limber.AnimatedNumber From 0 to 1.
---@field mode? "additive"|"override" By default an emote adds, and a clip overrides.
---@field mask? string|string[] Confines the layer to these limbs or joints and their children.
