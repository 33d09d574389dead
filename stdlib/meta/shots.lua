---@meta

---Something that goes in a shot.
---@class limber.Thing

---@alias limber.Things limber.Thing|limber.Things[]

---@class limber.Path

---A point, `"thing"`, `"thing.joint"`, or one of those names with an offset.
---@alias limber.Target limber.AnimatedPoint|string|{ [1]: string, offset: limber.AnimatedPoint }

---A thing where its holder has carried it. The offset, and the chain's `rotation`, are in the thing's own axes.
---@alias limber.HeldTarget { [1]: string, held: boolean, offset?: limber.AnimatedPoint }

---@class (exact) limber.Ik: limber.Strict
---@field limb? string A limb to solve, in place of `from` and `to`.
---@field from? string The chain's first joint.
---@field to? string The chain's last joint.
---@field look? string A joint that faces the target. With `from`, the joints between them share the turn.
---@field target? limber.Target|limber.HeldTarget
---@field whole_body? boolean Lets a humanoid's hips, knees and spine help a limb that falls short.
---@field offset? limber.AnimatedPoint An offset from a named target.
---@field pole? limber.Target What the chain bends toward.
---@field freeze? boolean Keeps the end in the position and orientation that it has at `start`.
---@field rotation? limber.AnimatedRotation The end bone's orientation.
---@field space? "shot"|"actor" The space that points are measured in; the shot's by default.
---@field solver? "two_bone"|"ccd"|"jacobian"|"spline" By default `two_bone` for two bones, and else `jacobian`.
---@field through? limber.Target[] The points that a spline passes through.
---@field along? limber.AnimatedNumber Meters from a spline's first point to the top of the chain, which is moved there.
---@field twist? limber.AnimatedNumber Degrees that the end of a spline is turned about it.
---@field soften? boolean|number The share of full reach over which two bones slow before locking.
---@field bend? limber.Point The way that the middle joint points.
---@field hinge? limber.Point The axis that it bends about.
---@field limits? table<string, limber.Limit> Limits by joint, in place of the skeleton's.
---@field forward? limber.Point The way a looking joint faces at rest; +z by default.
---@field cone? number The most degrees that a look turns.
---@field weight? limber.AnimatedNumber From 0 to 1.
---@field start? number
---@field stop? number
---@field fade? limber.Fade

---A channel or a joint, or a measure of things in the shot.
---@alias limber.DriverInput string|{ distance: string[] }|{ speed: string }|{ travel: string }

---@class (exact) limber.Driver: limber.Strict
---@field [1]? string What is driven, such as `"wheel.rz"`, `"morphs.bulge"`, `"x"`, `"time"` or `"head"`.
---@field twist? string[] In place of that, joints that share out the twist of the one in `by`.
---@field by limber.DriverInput What it follows.
---@field map? limber.AnimatedNumber A function or keys, over the value that is read instead of time.
---@field space? "local"|"shot" `"shot"` copies a rotation as it is in the shot, and not as a turn from rest.
---@field weight? limber.AnimatedNumber From 0 to 1.
---@field start? number
---@field stop? number
---@field fade? limber.Fade

---@class (exact) limber.Hold: limber.Strict
---@field [1] string The name of the thing to hold.
---@field at string A joint or a socket.
---@field space? "figure"|"local" `"local"` gives the thing the bone's own axes, as a prop made for that bone expects.
---@field grip? boolean Whether the fingers close round the thing. By default they do, unless the figure has hand shapes of its own.
---@field offset? limber.Point
---@field rotation? limber.Rotation
---@field start? number When it is picked up.
---@field stop? number When it is put down.
---@field fade? limber.Fade

---A band around the silhouette: `true`, its color, its width, or both.
---@alias limber.Halo boolean|limber.Color|limber.AnimatedNumber|{ width?: limber.AnimatedNumber, color?: limber.AnimatedText }

---Points and sizes are in shares of the picture's shorter side, from its middle, with y up.
---@class (exact) limber.Mask: limber.Strict
---@field [1] "circle"|"box"|limber.Figure A shape, or an imported picture whose opaque part is the shape.
---@field at? limber.AnimatedPoint Its middle, as x and y.
---@field size? limber.AnimatedScale One number, or its width and height. By default it fills the picture.
---@field round? limber.AnimatedNumber The radius of a box's corners.
---@field invert? limber.AnimatedBoolean Keeps what is outside it.

---Widths are shares of the picture's shorter side. The steps apply in this order.
---@class (exact) limber.Finish: limber.Strict
---@field smear? boolean|limber.AnimatedNumber Pulls the trailing side of what moves fast into streaks. A number is a factor on their length.
---@field mask? "circle"|"box"|limber.Figure|limber.Mask|false
---@field hue? limber.AnimatedNumber Degrees, as CSS's `hue-rotate`.
---@field saturation? limber.AnimatedNumber A factor; 0 is gray.
---@field brightness? limber.AnimatedNumber A factor.
---@field blur? limber.AnimatedNumber The standard deviation.
---@field border? limber.Halo As on a sticker; white and 0.035 wide by default.
---@field glow? limber.Halo Golden and 0.08 wide by default.
---@field shadow? boolean|limber.Color|{ offset?: limber.AnimatedPoint, blur?: limber.AnimatedNumber, color?: limber.AnimatedText } A drop shadow. Its offset is to the right and up.

---@class limber.Placement: limber.Strict
---@field name? string The name by which IK, `hold` and `sample` refer to it.
---@field position? limber.AnimatedPoint
---@field rotation? limber.AnimatedRotation
---@field rx? limber.AnimatedNumber
---@field ry? limber.AnimatedNumber
---@field rz? limber.AnimatedNumber
---@field scale? limber.AnimatedScale
---@field flip? limber.AnimatedBoolean Mirrors x.
---@field visible? limber.AnimatedBoolean
---@field tint? limber.AnimatedText A color that multiplies its own; alpha fades it.
---@field billboard? boolean Turns it to face the camera.
---@field finish? limber.Finish What is done to its picture, with all that it holds and wears.

---@class limber.Performance: limber.Placement
---@field color? limber.AnimatedText Takes the place of its own colors.
---@field parts? table<string, { visible?: limber.AnimatedBoolean, color?: limber.AnimatedText, tint?: limber.AnimatedText, sheen?: boolean|number, order?: limber.AnimatedNumber }> By name, or by a drawing's groups and paths; `*` and `?` match.
---@field hide? string|string[] Parts to leave out; `*` and `?` match.
---@field play? limber.Clip Its main motion.
---@field layers? (limber.Layer|limber.Clip)[] Motion on top of `play`, applied in order.
---@field emotes? table<string, limber.Clip> What the digits play when performing in the preview.
---@field ik? limber.Ik[] Solved after all layers.
---@field drive? limber.Driver[] Channels that follow other things in the shot.
---@field hold? limber.Hold[] Things that it carries.
---@field in_place? boolean Keeps a gait on the spot.
---@field skinning? limber.Skinning Overrides its figure's skinning method.
---@field solid? boolean Whether simulated things collide with it; true by default.
---@field springs? limber.SpringBones|false Added to its figure's own; `false` for none at all.
---@field wear? limber.Things|false Cloth, hair, fur and particles, added to its figure's own; `false` for none at all.
---@field words? string For a `play` that has a place for them, as the emotes `sign` and `gg` have.
---@field ragdoll? number|{ start?: number, push?: limber.Point } When it goes limp, and a velocity that it gains then.

---@class (exact) limber.ActorOptions: limber.Performance
---@field figure limber.Figure|limber.Shapes

---A figure in a shot, and what it plays.
---@param options limber.ActorOptions
---@return limber.Thing
function actor(options) end

---@class (exact) limber.PropOptions: limber.Performance
---@field shape limber.Shapes|limber.Figure

---An actor made of shapes alone.
---@param options limber.PropOptions
---@return limber.Thing
function prop(options) end

---@class (exact) limber.LocateOptions: limber.Strict
---@field [1] string A joint or a socket.
---@field figure limber.Figure
---@field play? limber.Clip
---@field time? number Without it, the result is a function of time.

---Where a joint is when its figure plays a clip at the origin.
---@param options limber.LocateOptions
---@return any point A `vec3`, or a function that gives one for a time.
function locate(options) end

---@class (exact) limber.TextOptions: limber.Placement
---@field [1] string|[number, string][] The words, or keys of them.
---@field size? number The font size (one em) in meters; 0.2 by default. With `width`, it is the most that the size may be.
---@field width? number Meters that its widest line is made to fit.
---@field color? limber.Color
---@field outline? limber.Color|boolean|number|{ width?: number, color?: limber.Color } A number is a factor on its width.
---@field font? string|string[] TrueType or OpenType files, which are tried in order for each letter.
---@field arc? number Degrees that its line is bent through; positive is a hill.
---@field letters? "pop"|"wave" Moves the letters one by one.
---@field pin? "top"|"middle"|"bottom" Fixes it in the picture. Its lengths are then shares of the picture's shorter side.

---A caption, centered on its position and facing the camera.
---@param options limber.TextOptions
---@return limber.Thing
function text(options) end

---@class (exact) limber.GroundOptions: limber.Strict
---@field [integer] limber.Things Props whose top surfaces are part of it, such as stairs.
---@field height? fun(x: number, z: number): number
---@field detail? number Meters between samples of the height; 0.04 by default.
---@field color? limber.Color
---@field tile? number|false The side of the pattern's squares.
---@field size? number|number[] By default it lies under the whole action.
---@field visible? boolean

---A slab under the action, flat or hilly.
---@param options limber.GroundOptions
---@return limber.Thing
function ground(options) end

---A list of points.
---@param points { [integer]: limber.Point, closed?: boolean }
---@return limber.Path
function path(points) end

---@class limber.GuideOptions: limber.Strict
---@field color? limber.AnimatedText
---@field width? number Pixels, in a picture 512 high.
---@field visible? limber.AnimatedBoolean
---@field on_top? boolean

---@class (exact) limber.LineOptions: limber.GuideOptions
---@field [integer] limber.Target|limber.Path

---A guide line through points or things.
---@param options limber.LineOptions
---@return limber.Thing
function line(options) end

---@class (exact) limber.CircleOptions: limber.GuideOptions
---@field center limber.Target
---@field radius limber.AnimatedNumber
---@field normal? limber.Point By default it faces the camera.

---A guide line in a circle.
---@param options limber.CircleOptions
---@return limber.Thing
function circle(options) end

---@class (exact) limber.TrailOptions: limber.GuideOptions
---@field [1] limber.Target
---@field seconds? number How far back it goes; by default it is the whole path.

---A guide line along the path that something has travelled.
---@param options limber.TrailOptions
---@return limber.Thing
function trail(options) end

---@alias limber.View "three_quarter"|"front"|"back"|"left"|"right"|"side"|"top"|"bottom"|"isometric"
---@alias limber.Framing "full"|"bust"|"face"|"canvas"

---Whatever is left out is chosen so that the whole motion shows.
---@class (exact) limber.Camera: limber.Strict
---@field view? limber.View
---@field yaw? limber.AnimatedNumber Degrees toward the figure's left.
---@field pitch? limber.AnimatedNumber Degrees looking down.
---@field eye? limber.AnimatedPoint Where it is.
---@field target? limber.Target What it looks at: a point, or a thing or joint that it then keeps in the middle.
---@field fov? limber.AnimatedNumber Degrees from bottom to top; 24 by default.
---@field projection? "perspective"|"orthographic"
---@field height? limber.AnimatedNumber The height of an orthographic picture, in meters.
---@field zoom? limber.AnimatedNumber A factor.
---@field roll? limber.AnimatedNumber Degrees that the camera turns anticlockwise, so that the picture turns clockwise.
---@field shake? boolean|limber.AnimatedNumber The share of the picture's height by which it shakes; `true` is 0.02.
---@field follow? string|false|[number, string][] A thing or joint to follow, or keys of them. `eye` and `target` are then relative to it.
---@field framing? limber.Framing
---@field margin? number The share of the picture left clear on each side.

---@alias limber.AnyCamera limber.Camera|limber.View|limber.Framing

---A light beside the key light. It adds to that one, and casts no shadow.
---@class (exact) limber.Light: limber.Strict
---@field from limber.AnimatedPoint The direction toward it.
---@field color? limber.AnimatedText A dim white by default.

---A light from behind, which catches one edge of things.
---@class (exact) limber.Rim: limber.Strict
---@field from? limber.AnimatedPoint The direction of that edge; by default the upper one away from the key light.
---@field color? limber.AnimatedText Its alpha is its strength.
---@field width? limber.AnimatedNumber The share of a ball's radius that it covers; 0.13 by default.

---@class (exact) limber.Outline: limber.Strict
---@field width? number A factor.
---@field color? limber.Color
---@field creases? boolean|number Draws a thin line along each fold of more than 50 degrees, or of more than this many.
---@field borders? boolean Draws a thin line between colors.

---@alias limber.Rule "bone_length"|"foot_slide"|"ground_penetration"|"floating"|"jump"|"loop_seam"|"off_hinge"|"bent_backward"|"sidestep"|"hand_inside"|"out_of_reach"|"out_of_frame"|"flashing"|"joint_range"|"spin"|"jitter"|"crossed_legs"|"intersection"|"flight"|"lost_in_chat"

---@class (exact) limber.ShotOptions: limber.Strict
---@field [integer] limber.Things What is in it.
---@field name? string Names its files; by default it is the script's name.
---@field duration? number Seconds; by default as long as what is in it.
---@field fps? number 25 by default.
---@field size? integer|integer[] Pixels; 512 by default.
---@field loop? boolean Whether its end joins its start.
---@field poster? number The time used for a still picture of the shot.
---@field background? limber.AnimatedText A color; transparent by default.
---@field style? "toon"|"smooth"|"flat"|"pixel" `toon` by default.
---@field camera? limber.AnyCamera|[number, limber.AnyCamera][] One camera, or keys at which to cut to others. By default the whole motion is framed.
---@field finish? limber.Finish What is done to the picture of all but the background.
---@field light? { from?: limber.AnimatedPoint, color?: limber.AnimatedText, shade?: limber.AnimatedText } The key light.
---@field lights? limber.Light[] Up to eight more.
---@field rim? boolean|limber.Color|limber.AnimatedNumber|limber.Rim `true`, its color or its width.
---@field cast_shadows? boolean Lets things shade themselves and each other from the key light.
---@field outline? boolean|number|limber.Outline A number is a factor on its width.
---@field shadow? boolean|limber.Color|{ color?: limber.Color, from_light?: boolean } The shadow on the ground. It falls away from the key light if `from_light` or `cast_shadows` is set, and else under the feet.
---@field antialias? 1|2|4 The supersampling factor. By default, small pictures and videos get more.
---@field palette? limber.Color[] The colors of the pixel style.
---@field overlays? string[] "bones", "reach", "targets", "contacts", "trails", "onion", "curves".
---@field gravity? limber.Point { 0, -9.81, 0 } by default.
---@field wind? limber.AnimatedPoint Meters a second.
---@field waive? limber.Rule[] Rules that `check` should not apply.

---Declares a shot: one animation to render.
---@param options limber.ShotOptions
function shot(options) end
