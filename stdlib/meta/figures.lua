---@meta

---A skeleton with its body.
---@class limber.Figure
---@field clips table<string|integer, limber.Clip> The clips of the file that it came from.
---@field joints string[]
---@field parts string[]
---@field leg_length number

---A shape, a skin or a mesh.
---@class limber.Shape

---@alias limber.Shapes limber.Shape|limber.Shapes[]

---A blend shape: the new vertices, or a function that gives each vertex its new place.
---@alias limber.MorphTarget limber.Point[]|number[]|fun(x: number, y: number, z: number): limber.Point

---@class limber.PieceOptions: limber.Strict
---@field name? string The part's name; by default its joint's.
---@field joint? string The joint that it is on.
---@field color? limber.Color
---@field shade? limber.Color Its color on the unlit side.
---@field unlit? boolean
---@field outline? boolean|number A factor on the outline's width.
---@field shine? boolean|number A highlight, from 0 to 1.
---@field sheen? boolean|number The jagged band of shine that hair has, from 0 to 1.
---@field morphs? table<string, limber.MorphTarget>|{ [1]: string, [2]: limber.MorphTarget, replace?: boolean }[]

---@class limber.ShapeOptions: limber.PieceOptions
---@field at? limber.Point Its center, in its joint's space.
---@field rotation? limber.Rotation
---@field sides? number The flat sides round a curved shape that is in no skin, to the nearest multiple of four. By default there are more on a large one.
---@field blend? number In a skin: the width of the fillet where it meets the shapes before it.
---@field carve? boolean In a skin: cuts into the shapes before it.
---@field paint? boolean In a skin: only colors the surface inside it.

---@class (exact) limber.SphereOptions: limber.ShapeOptions
---@field radius number

---A ball.
---@param options limber.SphereOptions
---@return limber.Shape
function sphere(options) end

---@class (exact) limber.EllipsoidOptions: limber.ShapeOptions
---@field radius limber.Point

---A ball with a radius for each axis.
---@param options limber.EllipsoidOptions
---@return limber.Shape
function ellipsoid(options) end

---@class (exact) limber.BoxOptions: limber.ShapeOptions
---@field size number|limber.Point
---@field round? number The radius of its edges.

---A box, with sharp or round edges.
---@param options limber.BoxOptions
---@return limber.Shape
function box(options) end

---@class (exact) limber.TorusOptions: limber.ShapeOptions
---@field radius number
---@field tube? number The tube's radius.

---A ring around y.
---@param options limber.TorusOptions
---@return limber.Shape
function torus(options) end

---With no length, `from` or `to`, it runs along its joint's bone.
---@class (exact) limber.LongOptions: limber.ShapeOptions
---@field radius number|number[] One, or one for each end.
---@field length? number Along y, about its center.
---@field from? limber.Point|string A point in its joint's space, or a joint.
---@field to? limber.Point|string

---A rod with round ends.
---@param options limber.LongOptions
---@return limber.Shape
function capsule(options) end

---A rod with flat ends.
---@param options limber.LongOptions
---@return limber.Shape
function cylinder(options) end

---A rod that comes to a point.
---@param options limber.LongOptions
---@return limber.Shape
function cone(options) end

---@alias limber.Skinning "linear"|"dual_quaternion"

---@class (exact) limber.SkinOptions: limber.PieceOptions
---@field [integer] limber.Shapes
---@field blend? number The width of the fillets.
---@field detail? number The size of its triangles.
---@field skinning? limber.Skinning Dual quaternion by default.

---Shapes melted into one surface, weighted to their joints.
---@param options limber.SkinOptions
---@return limber.Shape
function skin(options) end

---@class (exact) limber.MeshOptions: limber.PieceOptions
---@field vertices limber.Point[]|number[] Points, or all their numbers in a row, which loads faster. They are in the figure's space if the mesh has weights, and otherwise in its joint's.
---@field faces integer[][] Vertex numbers from 1, anticlockwise from outside.
---@field weights? table<string, number>[] For each vertex, its joints and their weights.
---@field uvs? number[][] For each vertex.
---@field colors? limber.Color[] For each vertex.
---@field texture? string A picture file.
---@field pad? boolean Pads the picture to a square, so that it keeps its proportions on a square mesh.
---@field smooth? boolean False shades each face flat.
---@field double_sided? boolean
---@field skinning? limber.Skinning Linear by default.

---A mesh made from your own vertices and faces.
---@param options limber.MeshOptions
---@return limber.Shape
function mesh(options) end

---How far IK may turn a joint from rest, in degrees.
---@class (exact) limber.Limit: limber.Strict
---@field hinge? limber.Point
---@field min? number
---@field max? number
---@field cone? number

---@class (exact) limber.Joint: limber.Strict
---@field [1] string Its name.
---@field parent? string
---@field offset? limber.Point Its position relative to its parent.
---@field rotation? limber.Rotation Its rotation at rest.
---@field bind? limber.Rotation A turn that holds only while skins are made, to keep limbs apart.
---@field limit? limber.Limit
---@field shape? limber.Shapes The shapes that it carries.

---@class (exact) limber.Limb: limber.Strict
---@field [integer] string The upper, lower and end joints. Any more before the end bend with the lower one, as a hock does.
---@field bend? limber.Point The way the middle joint points as it folds.
---@field hinge? limber.Point The axis that the lower bone turns about as it folds.
---@field leg? boolean Whether it stands on the ground; by default, if "leg" is in its name.

---@class (exact) limber.Socket: limber.Strict
---@field [1]? string Its joint.
---@field joint? string The same.
---@field at? limber.Point
---@field space? "figure"|"local" The axes of `at` and `rotation`: by default the figure's in `import`, and otherwise the joint's own.
---@field rotation? limber.Rotation A hand that rests on the socket faces against its +z.

---@class limber.RigOptions: limber.Strict
---@field limbs? table<string, limber.Limb>
---@field sockets? table<string, limber.Socket>
---@field expressions? table<string, table<string, table<string, number|limber.Rotation>>> By group, then by name.
---@field at_ease? boolean Whether a humanoid with nothing to play stands relaxed.
---@field cartoon? number How much it takes of the swelling and stretching in a cartoon emote, from 0 to 2. By default 1 with a large head, and 0.1 with a small one.
---@field blink? string The dial (a named control, such as a blend shape) that blinks every few seconds.
---@field springs? limber.SpringBones Bones that lag and wobble by themselves.
---@field wear? limber.Things Cloth, hair, fur and particles that it has in every shot.

---@class (exact) limber.SkeletonOptions: limber.RigOptions
---@field [integer] limber.Joint The joints, in any order.
---@field body? limber.Shapes|limber.Figure|(limber.Shapes|limber.Figure)[] Shapes that name their `joint`, and imported models, which are weighted to the joints inside them.
---@field melt? boolean|number Melts the joints' shapes into one skin; a number is the width of the fillets.

---A figure made of joints and the shapes on them.
---@param options limber.SkeletonOptions
---@return limber.Figure
function skeleton(options) end

---@class (exact) limber.DrawingJoint: limber.Strict
---@field [1] string Its name.
---@field parent? string
---@field pivot number[] Pixels from the drawing's top left.

---@alias limber.BlendMode "normal"|"multiply"|"screen"|"overlay"|"darken"|"lighten"|"color_dodge"|"color_burn"|"hard_light"|"soft_light"|"difference"|"exclusion"|"hue"|"saturation"|"color"|"luminosity"|"add"|"subtract"|"divide"|"linear_burn"|"linear_light"|"vivid_light"|"pin_light"|"darker_color"|"lighter_color"

---@class (exact) limber.WarpPin: limber.Strict
---@field [1] number Its x, in pixels from the drawing's left.
---@field [2] number Its y, from the top.
---@field to? number[] Where that point goes. With none it stays, and holds the picture around it.

---@class (exact) limber.Warp: limber.Strict
---@field [integer] limber.WarpPin
---@field radius? number Pixels over which a pin pulls; by default twice the gap between pins.

---@class (exact) limber.DrawingLayer: limber.Strict
---@field joint? string By default the joint with the name of the layer or of its group, or else the first.
---@field stretch? boolean Whether it lengthens and shortens with its bone.
---@field bend? string[] Joints to bend over: a chain, or a tree that branches.
---@field order? limber.AnimatedNumber Layers are numbered from 1 at the back. It takes keys, but no function.
---@field tint? limber.Color
---@field visible? boolean
---@field opacity? number
---@field blend? limber.BlendMode
---@field clip? string The layer or group outside which this one does not show.
---@field depth? number Pixels toward the viewer, by which it slides as its joint turns.
---@field swap? table<string, string|false> For each dial, the layer that replaces this one while the dial is raised; false for none.
---@field morphs? table<string, limber.Warp> For each dial, the pins that warp the layer as it rises.
---@field at? number[] Pixels by which it is moved on the canvas, which places a trimmed picture.

---@class (exact) limber.DrawingOptions: limber.RigOptions
---@field [1]? string A picture, a layered file, or a folder of PNGs.
---@field svg? string SVG text, instead of a file.
---@field cutout? boolean|string Removes a picture's background: true finds it, and a file's name gives a mask.
---@field height? number The height of the canvas, in meters; 1 by default.
---@field origin? number[] The pixel at the figure's origin; by default under the middle of what is drawn.
---@field crisp? boolean Keeps the pixels of pixel art square, as it does by default for an Aseprite file.
---@field joints? limber.DrawingJoint[]
---@field rig? boolean Whether the layers' names supply the joints; by default they do if they can.
---@field layers? table<string, limber.DrawingLayer> By a layer's or group's path, or by the end of that.

---A puppet made of a picture or its layers.
---@param options limber.DrawingOptions
---@return limber.Figure
function drawing(options) end

---@class (exact) limber.PictureRigOptions: limber.Strict
---@field [1] string A picture, a layered file, or a model with no bones.
---@field joints? table<string, number[]> Joints that are kept, by role, in pixels from the top left or in the model's units. The rest are found around them.
---@field cutout? boolean|string Whether the background is removed, or a mask's file. By default it is if the picture is opaque.
---@field height? number In meters, the height of a picture's canvas, which is 1 by default, or of a model, which by default keeps its own.
---@field origin? number[] The pixel at the figure's origin; by default on the floor under its pelvis.
---@field crisp? boolean Whether it is pixel art; by default that is told from the picture.
---@field cartoon? number How much it takes of the swelling and stretching in a cartoon emote, from 0 to 2.
---@field sockets? table<string, limber.Socket>
---@field springs? limber.SpringBones Bones that lag and wobble by themselves.
---@field wear? limber.Things Cloth, hair, fur and particles that it has in every shot.

---A humanoid made of one flat picture, or of a mesh in T or A pose. A picture with no limbs acts with its whole body.
---@param options limber.PictureRigOptions
---@return limber.Figure
function rig(options) end
