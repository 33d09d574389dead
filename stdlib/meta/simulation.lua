---@meta

---@class limber.SpringTuning: limber.Strict
---@field frequency? number Wobbles a second; 3 by default.
---@field half_life? number In place of a frequency: seconds to cover half the way to a new value.
---@field damping? number 0 never settles, and 1 does not overshoot. It is 0.4 by default, or 1 with a half-life.

---A spring, which can be used as any animated value.
---@class limber.Spring

---@class (exact) limber.SpringOptions: limber.SpringTuning
---@field [1] any What it follows: a constant, keys or a function of time.
---@field from? any The value that it starts from, at rest; by default, the value that it follows.
---@field integrator? "semi_implicit"|"explicit" Explicit Euler gains energy, and is only for comparison.
---@field step? number The time step in seconds. By default, Limber chooses a stable one.

---A value that follows another on a spring.
---@param options limber.SpringOptions
---@return limber.Spring
function spring(options) end

---@class (exact) limber.SpringBone: limber.SpringTuning
---@field [1] string A joint, with everything under it; `*` and `?` match.
---@field gravity? number The share of gravity that it feels; none by default.
---@field drag? number How fast the air carries it along, per second; 1 by default.
---@field limit? number The most degrees that each bone strays; 60 by default.
---@field radius? number How far its tips stay from solids. With none, they pass through.

---@alias limber.SpringBones (string|limber.SpringBone)[]

---@class limber.Effect: limber.Strict
---@field name? string
---@field on? string `"actor"` or `"actor.joint"`; in a `wear`, a joint or socket of the wearer.
---@field position? limber.AnimatedPoint In the space of what it is on.
---@field rotation? limber.AnimatedRotation
---@field visible? limber.AnimatedBoolean
---@field wind? limber.AnimatedPoint Meters a second, in place of the shot's.
---@field gravity? number|limber.Point A factor on the shot's gravity, or an acceleration.
---@field collide? boolean Whether it collides with the ground, props and figures; true by default.
---@field settle? number Seconds to run before the shot starts.

---@class (exact) limber.ParticleOptions: limber.Effect
---@field rate? limber.AnimatedNumber Particles a second; 30 by default, or none if there are bursts.
---@field bursts? [number|string, integer][] Each is a time or an event's name (`*` and `?` match), and a count.
---@field start? number When emission at `rate` begins.
---@field stop? number
---@field seed? number
---@field area? number|limber.Point The size of the box that they are born in.
---@field velocity? limber.Point
---@field spread? number Degrees from `velocity` to the edge of their cone.
---@field inherit? number The share of the emitter's own velocity that they take.
---@field life? number Seconds; 1 by default.
---@field vary? number The share by which speed, size and life may each fall short.
---@field drag? number How fast they take up the wind's velocity, per second; 1 if they are given a wind, else 0.
---@field flutter? number Meters a second of sideways drift.
---@field bounce? number|false The share of speed kept in a bounce; 0.3 by default. With `false` they vanish instead.
---@field friction? number
---@field radius? number Their radius in collisions; half the size by default.
---@field size? limber.AnimatedNumber Meters across, over a life from 0 to 1.
---@field ease? boolean Whether they grow in and shrink away; by default, if the size is constant.
---@field color? limber.AnimatedText Over a life from 0 to 1. It tints a drawing.
---@field colors? limber.AnimatedText[] Each particle takes one of these colors.
---@field shape? limber.Shapes|limber.Figure A shape, a model or a drawing; a ball by default.
---@field facing? "camera"|"travel"|"tumble"
---@field spin? number The most degrees a second.
---@field trail? number|{ seconds: number, width?: number } Seconds of streak; its width is a share of the size.

---@param options limber.ParticleOptions
---@return limber.Thing
function particles(options) end

---@alias limber.ClothPlace "left"|"right"|"top"|"bottom"|"top_left"|"top_right"|"bottom_left"|"bottom_right"|"top_corners"|"left_corners"|"corners"

---A place, or a column and a row counted from 1 at the top left. `to` holds it at a point or a joint.
---@alias limber.Pin limber.ClothPlace|{ [1]: limber.ClothPlace|integer, [2]?: integer, to?: limber.Target }

---@class (exact) limber.ClothOptions: limber.Effect
---@field size? number[] Its width along the top, and its height.
---@field fit? "shoulders"|"waist" Where it hangs on the humanoid that wears it. With no `size`, it is cut to fit.
---@field grid? integer[] Masses across and down.
---@field flare? number Its width along the bottom, as a factor on the top's.
---@field wrap? number Degrees that it curves about y, with its middle at the back; 360 makes a tube.
---@field pin? limber.Pin|limber.Pin[]
---@field solver? "xpbd"|"explicit"|"implicit"
---@field stretch? number The share by which the top lengthens when it all hangs from there.
---@field stiffness? number From 0 for silk to 1 for canvas; 0.3 by default.
---@field weight? number Kilograms a square meter, which sets how wind takes it; 0.15 by default.
---@field damping? number How fast it calms down, per second.
---@field friction? number
---@field thickness? number How far it stays from solids.
---@field gusts? number How unsteady the wind is; 0.4 by default.
---@field self_collide? boolean True by default.
---@field color? limber.Color
---@field lining? limber.Color The color of its other side.
---@field picture? limber.Figure A drawing of one layer, printed on it. Where that is clear, the cloth's color shows.
---@field outline? number|boolean

---Cloth that starts upright in the xy plane, centered on its position.
---@param options limber.ClothOptions
---@return limber.Thing
function cloth(options) end

---@class (exact) limber.HairOptions: limber.Effect
---@field radius? number|limber.Point The radius of the scalp. By default it is fitted to the flesh of the joint.
---@field crown? limber.Point The direction of the middle of the patch that it grows on.
---@field cover? number Degrees from the crown to the hairline; 75 by default.
---@field guides? integer Strands that are simulated; 160 by default.
---@field links? integer Links in each strand; 10 by default.
---@field children? integer Strands drawn around each guide.
---@field length? number
---@field width? number The width of a drawn strand.
---@field fringe? number Degrees above the middle of the scalp at which hair over the face is cut; 14 by default.
---@field comb? limber.Point The way that it is combed; { 0, 0, 0 } stands it on end.
---@field stiffness? number How it holds its style, from 0 to 1; 0.25 by default.
---@field drag? number How fast the air carries it along, per second.
---@field gusts? number
---@field clump? number How far child strands close in on their guide toward the tip, from 0 to 1.
---@field seed? number
---@field color? limber.Color
---@field tip_color? limber.Color
---@field shine? number

---@param options limber.HairOptions
---@return limber.Thing
function hair(options) end

---@class (exact) limber.FurOptions: limber.Strict
---@field name? string
---@field on? string An actor; not needed in a `wear`.
---@field parts? string|string[] Where it grows; `*` and `?` match.
---@field length? number
---@field spacing? number Meters between tufts.
---@field shells? integer Layers; 10 by default.
---@field color? limber.Color Replaces the colors of the parts that it grows on.
---@field seed? number
---@field visible? limber.AnimatedBoolean
---@field wind? limber.AnimatedPoint The tips lean with this and with gravity.
---@field gravity? number|limber.Point

---@param options limber.FurOptions
---@return limber.Thing
function fur(options) end

---@class (exact) limber.RigidJoint: limber.Strict
---@field kind? "ball"|"hinge"|"slider"|"fixed"
---@field to? string A rigid body, a prop or `"actor.joint"`; by default the world.
---@field at? limber.Point Where it is in the shot at the start; by default at what it is joined to.
---@field axis? limber.Point The axis of a hinge (z by default) or of a slider (x by default).
---@field min? number Degrees or meters from where it starts.
---@field max? number
---@field friction? number

---@class (exact) limber.RigidOptions: limber.Placement
---@field shape limber.Shapes|limber.Figure A mesh or a model collides as the convex hull of each part.
---@field color? limber.AnimatedText
---@field parts? table<string, { visible?: limber.AnimatedBoolean, color?: limber.AnimatedText, tint?: limber.AnimatedText }>
---@field hide? string|string[]
---@field mass? number Kilograms; by default it is as dense as wood.
---@field friction? number From 0 to 1; 0.6 by default.
---@field restitution? number The share of speed kept in a bounce; by default 0.5 for a ball, and 0 for the rest.
---@field drag? number How fast it loses speed and spin, per second.
---@field sleep? boolean Whether it stops being simulated once it lies still; true by default.
---@field start? number When it is set free. Until then it follows its keys.
---@field velocity? limber.Point The velocity that it gains when set free: at `start`, or when what holds it lets go.
---@field spin? limber.Point Degrees a second about each axis.
---@field joints? limber.RigidJoint[]

---A prop that falls, bounces and is pushed.
---@param options limber.RigidOptions
---@return limber.Thing
function rigid(options) end
